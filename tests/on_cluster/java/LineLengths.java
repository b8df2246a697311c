import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Counts lines by their length, labelled with the setting `unit`. */
public class LineLengths extends Configured implements Tool {
  public static class Lengths extends Mapper<Object, Text, Text, IntWritable> {
    @Override
    public void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      String label = line.toString().length() + " " + context.getConfiguration().get("unit");
      System.out.println("mapped a line of " + label);
      context.write(new Text(label), new IntWritable(1));
    }
  }

  @Override
  public int run(String[] paths) throws Exception {
    Job job = Job.getInstance(getConf(), "line lengths");
    job.setJarByClass(LineLengths.class);
    job.setMapperClass(Lengths.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new LineLengths(), arguments));
  }
}
