import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** The ten most searched keywords of a Sogou log, in one job: TopKeywords IN OUT */
public class TopKeywords {
    public static class Keywords extends Mapper<LongWritable, Text, Text, LongWritable> {
        private final Text keyword = new Text();
        private final LongWritable one = new LongWritable(1);

        @Override
        protected void map(LongWritable offset, Text line, Context context)
                throws IOException, InterruptedException {
            String[] fields = line.toString().split("\t", 4);
            if (fields.length == 4) {
                keyword.set(fields[2].trim());
                context.write(keyword, one);
            }
        }
    }

    public static class Top extends Reducer<Text, LongWritable, Text, LongWritable> {
        private final TreeSet<Map.Entry<String, Long>> top = new TreeSet<>(
                Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()));

        @Override
        protected void reduce(Text keyword, Iterable<LongWritable> counts, Context context) {
            long total = 0;
            for (LongWritable count : counts) {
                total += count.get();
            }
            top.add(Map.entry(keyword.toString(), total));
            if (top.size() > 10) {
                top.pollLast();
            }
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            for (Map.Entry<String, Long> entry : top) {
                context.write(new Text(entry.getKey()), new LongWritable(entry.getValue()));
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Job job = Job.getInstance();
        job.setJarByClass(TopKeywords.class);
        job.setMapperClass(Keywords.class);
        job.setCombinerClass(LongSumReducer.class);
        job.setReducerClass(Top.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(LongWritable.class);
        FileInputFormat.addInputPath(job, new Path(args[0]));
        FileOutputFormat.setOutputPath(job, new Path(args[1]));
        System.exit(job.waitForCompletion(true) ? 0 : 1);
    }
}
