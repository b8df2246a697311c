import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** Prints "key, replaced, new key" for each row of Hadoop's own table of deprecated keys. */
public class Deprecations {
  public static void main(String[] unused) throws Exception {
    for (String name : new String[] {"hdfs.HdfsConfiguration", "yarn.conf.YarnConfiguration",
        "mapred.JobConf"}) {
      Class.forName("org.apache.hadoop." + name);
    }
    Field table =
        Class.forName("org.apache.hadoop.conf.Configuration").getDeclaredField("deprecationContext");
    table.setAccessible(true);
    Object context = ((AtomicReference<?>) table.get(null)).get();
    for (var row : ((Map<?, ?>) field(context, "deprecatedKeyMap")).entrySet()) {
      System.out.println(row.getKey() + "\treplaced\t" + ((String[]) field(row.getValue(), "newKeys"))[0]);
    }
  }

  static Object field(Object owner, String name) throws Exception {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
