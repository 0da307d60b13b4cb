package dev.tarn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.oms.store.HadoopFiles;
import dev.tarn.oms.store.LogFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive's SDK and S3A, in a JVM that has a home of its own and can look up no host. */
class BundledAwsIT {
  private static final String LOGIN = "arn:aws:iam::111111111111:user/ada";
  private static final String PROFILES =
      """
      [profile sso]
      sso_start_url = https://start.invalid
      sso_region = us-east-1
      sso_account_id = 111111111111
      sso_role_name = lake

      [profile session]
      sso_session = work
      sso_account_id = 111111111111
      sso_role_name = lake

      [sso-session work]
      sso_start_url = https://start.invalid
      sso_region = us-east-1

      [profile role]
      role_arn = arn:aws:iam::111111111111:role/lake
      source_profile = session

      [profile web]
      role_arn = arn:aws:iam::111111111111:role/lake
      web_identity_token_file = %s

      [profile login]
      login_session = %s
      """;

  @TempDir Path home;

  /** Reads a file as Iceberg does with each profile, and then lists a log with the last. */
  static final class Reader {
    public static void main(String[] profiles) throws IOException {
      for (String profile : profiles) {
        System.setProperty("aws.profile", profile);
        try (S3FileIO io = new S3FileIO()) {
          io.initialize(Map.of("s3.path-style-access", "true"));
          io.newInputFile("s3://lake/" + profile).exists();
        }
      }
      Configuration conf = new Configuration();
      conf.set("fs.s3a.endpoint", System.getenv("AWS_ENDPOINT_URL"));
      conf.set("fs.s3a.path.style.access", "true");
      conf.set(
          "fs.s3a.aws.credentials.provider",
          "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider");
      LogFolder log =
          new LogFolder(
              new HadoopFiles(conf), new org.apache.hadoop.fs.Path("s3a://lake/a b/_delta_log"));
      System.out.println(log.tail(LogFolder.commit(7)));
    }
  }

  @Test
  void eachKindOfProfileSignsAndOnlyTheEndOfALogIsListed() throws IOException {
    write(".aws/config", PROFILES.formatted(write("identity", "pod-token"), LOGIN));
    write(
        ".aws/sso/cache/" + DigestUtils.sha1Hex("https://start.invalid") + ".json",
        """
        {"accessToken": "cached", "expiresAt": "2100-01-01T00:00:00Z"}""");
    write(
        ".aws/sso/cache/" + DigestUtils.sha1Hex("work") + ".json",
        """
        {"accessToken": "expired", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "refresh", "region": "us-east-1",
         "startUrl": "https://start.invalid", "clientId": "c", "clientSecret": "s", "registrationExpiresAt": "2100-01-01T00:00:00Z"}""");
    write(
        ".aws/login/cache/" + DigestUtils.sha256Hex(LOGIN) + ".json",
        """
        {"accessToken": {"accessKeyId": "logged-in", "secretAccessKey": "s", "sessionToken": "t",
                         "accountId": "111111111111", "expiresAt": "2100-01-01T00:00:00Z"},
         "clientId": "c", "dpopKey": "k", "refreshToken": "r"}""");

    try (FakeAws aws = new FakeAws()) {
      String listed = read(aws, "sso", "role", "web", "login", "session");

      assertThat(aws.bucketRequests)
          .hasSize(6)
          .startsWith(
              "/lake/sso by sso-for-cached",
              "/lake/role by role-for-sso-for-renewed-by-refresh",
              "/lake/web by role-for-pod-token",
              "/lake/login by logged-in",
              "/lake/session by sso-for-renewed-by-refresh");
      assertThat(aws.bucketRequests.get(5))
          .contains("prefix=a b/_delta_log/0", "start-after=a b/_delta_log/00000000000000000007")
          .endsWith(" by sso-for-renewed-by-refresh");
      assertThat(listed).contains("[Entry[name=00000000000000000007.json, size=5, modified=9000]]");
    }
  }

  private String read(FakeAws aws, String... profiles) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "-i",
                "HOME=" + home,
                "AWS_ENDPOINT_URL=" + aws.url(),
                "AWS_REGION=us-east-1",
                "AWS_EC2_METADATA_DISABLED=true",
                System.getProperty("java.home") + "/bin/java",
                "-Duser.home=" + home,
                "-Djdk.net.hosts.file=" + write("hosts", ""),
                "-cp",
                "target/test-classes:%1$s/spark/jars/*:%1$s/lib/tarn-jobs.jar"
                    .formatted(TarnProcess.INSTALL)));
    command.addAll(List.of(TarnProcess.JVM_ARGS.split(" ")));
    command.add(Reader.class.getName());
    command.addAll(List.of(profiles));
    return Command.run(Map.of(), command).expect(0);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    return Files.writeString(home.resolve(name), text);
  }
}
