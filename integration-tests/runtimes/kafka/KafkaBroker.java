import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** One broker that is its own controller. Prints "ready", and ends when standard input does. */
public final class KafkaBroker {
  public static void main(String[] args) throws Exception {
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", args[0]};
    StorageTool.execute(format, System.err);
    Properties properties = new Properties();
    properties.load(Files.newBufferedReader(Path.of(args[0])));
    new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM).startup();
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
