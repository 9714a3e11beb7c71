import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Runs HDFS and YARN on loopback until stdin closes. Takes a folder, and writes the clients' settings there. */
public class MiniCluster {
    public static void main(String[] args) throws Exception {
        // Hadoop's threads would keep a cluster that failed to start alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        File folder = new File(args[0]);
        System.setProperty("test.build.data", folder.getPath());
        Configuration conf = new YarnConfiguration();
        MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, new File(folder, "hdfs")).build();
        FileSystem files = hdfs.getFileSystem();
        files.mkdirs(files.getHomeDirectory());
        conf.set("fs.defaultFS", files.getUri().toString());

        MiniYARNCluster yarn = new MiniYARNCluster("test", 1, 1, 1);
        yarn.init(conf);
        yarn.start();
        yarn.waitForNodeManagersToConnect(60_000);

        try (OutputStream settings = new FileOutputStream(new File(folder, "core-site.xml"))) {
            yarn.getConfig().writeXml(settings);
        }
        System.out.println("ready");
        while (System.in.read() >= 0) {}
        yarn.stop();
        hdfs.shutdown();
        System.exit(0);
    }
}
