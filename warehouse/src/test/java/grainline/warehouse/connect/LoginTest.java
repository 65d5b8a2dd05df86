package grainline.warehouse.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.sun.net.httpserver.HttpServer;
import grainline.warehouse.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest {
  @TempDir Path folder;

  private Login login(String target) {
    return Cloud.login(target, folder, Map.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jdbc:postgresql://h:5432/d?user=me&password=s%26cret | jdbc:postgresql://h:5432/d?user=me  | password    | s&cret
      postgres://me:p@ss@h/d?sslmode=require               | jdbc:postgresql://h/d?user=me&sslmode=require | password | p@ss
      jdbc:postgresql://h/d?password=a@b&user=me@x         | jdbc:postgresql://h/d?user=me@x     | password    | a@b
      jdbc:databricks://h:443;httpPath=/p;PWD=dapi         | jdbc:databricks://h:443;httpPath=/p | PWD         | dapi
      jdbc:bigquery://https://h/v2:443;OAuthServiceAcctEmail=a@p.test;OAuthPvtKey=k%3B+ | jdbc:bigquery://https://h/v2:443;OAuthServiceAcctEmail=a@p.test | OAuthPvtKey | k;+
      jdbc:postgresql://[::1]:5432/d?user=me@x&password=p  | jdbc:postgresql://[::1]:5432/d?user=me@x | password | p
      jdbc:trino://h/c?accessToken=t                       | jdbc:trino://h/c                    | accessToken | t
      jdbc:snowflake://h/?private_key_file=/k&private_key_pwd=x | jdbc:snowflake://h/?private_key_file=/k | private_key_pwd | x
      """)
  void secretsAreTakenOutOfAUrlAndComeBackFromTheEnvironment(
      String url, String place, String name, String secret) {
    Locator.Parsed parsed = Locator.parse(url, folder::resolve);
    assertThat(parsed.address().place()).isEqualTo(place);
    assertThat(parsed.given()).containsExactly(entry(name, secret));
    Login later = parsed.address().login(Map.of(), Map.of(Locator.variable(name), secret)::get);
    assertThat(later.properties()).containsExactly(entry(name, secret));
    assertThat(later.scrub("<" + secret + ">")).isEqualTo("<***>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jdbc:oracle:thin:me/hunter2@h             | cannot read 'oracle'
      jdbc//h?password=hunter2                  | not a JDBC URL
      host=h password=hunter2                   | not a JDBC URL
      jdbc:postgresql://h/d&password=hunter2    | Put parameters after
      jdbc:postgresql://h/d?password=a&hunter2  | name=value
      jdbc:duckdb:                              | Name a database file
      nowhere.duckdb                            | does not exist
      jdbc:trino://h/c?password=hunter2         | Run: grainline add trino
      """)
  void aBadAddressIsExplainedWithoutItsPassword(String address, String cause) {
    assertThatThrownBy(() -> Database.open(address, folder))
        .isInstanceOf(WarehouseException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type=postgres host=h user=u pass=p dbname=d role=r                      | jdbc:postgresql://h:5432/d | options=-c role=r
      type=redshift method=iam host=h user=u dbname=d cluster_id=c            | jdbc:redshift:iam://h:5439/d | ClusterID=c
      type=trino method=jwt host=h user=u database=c jwt_token=t              | jdbc:trino://h:443/c | accessToken=t
      type=databricks host=https://h/ http_path=/p client_id=i client_secret=s | jdbc:databricks://h:443;httpPath=/p | Auth_Flow=1
      type=snowflake account=a_b user=u private_key=QUJD role=r warehouse=w   | jdbc:snowflake://a-b.snowflakecomputing.com/ | authenticator=snowflake_jwt
      type=snowflake account=a authenticator=jwt token=t                      | jdbc:snowflake://a.snowflakecomputing.com/ | authenticator=oauth
      type=snowflake account=a authenticator=externalbrowser role=r           | jdbc:snowflake://a.snowflakecomputing.com/ | role=r
      type=bigquery method=oauth-secrets project=p token=t                    | jdbc:bigquery://https://www.googleapis.com/bigquery/v2:443;ProjectId=p;OAuthType=2 | OAuthAccessToken=t
      """)
  void aDbtTargetBecomesTheDriversLogIn(String target, String place, String property) {
    assertThat(login(target).place()).isEqualTo(place);
    assertThat(login(target).properties().toString()).contains(property);
  }

  @Test
  void aSnowflakeRefreshTokenIsTradedForAnAccessToken() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/oauth/token-request",
        exchange -> {
          String asked =
              exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(
              asked.equals("Basic aTpz grant_type=refresh_token&refresh_token=r%2B") ? 200 : 400,
              0);
          exchange
              .getResponseBody()
              .write("{\"access_token\":\"fresh\"}".getBytes(StandardCharsets.UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String target =
          "type=snowflake account=a host=127.0.0.1 protocol=http authenticator=oauth oauth_client_id=i oauth_client_secret=s port="
              + server.getAddress().getPort();
      assertThat(SnowflakeOAuth.refreshed(login(target + " token=r+")).properties())
          .containsEntry("token", "fresh")
          .doesNotContainKey(SnowflakeOAuth.SECRET);
      assertThatThrownBy(() -> SnowflakeOAuth.refreshed(login(target + " token=old")))
          .hasMessageContaining("may have expired");
    } finally {
      server.stop(0);
    }
  }
}
