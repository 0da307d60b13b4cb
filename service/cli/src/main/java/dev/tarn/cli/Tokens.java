package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Role;
import dev.tarn.client.model.Token;
import dev.tarn.client.model.TokenRequest;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tokens", description = "List, create and revoke tokens.")
final class Tokens implements Callable<Integer> {
  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    list();
    return 0;
  }

  @Command(description = "List the tokens, without their secrets. The default.")
  void list() throws ApiException, InterruptedException {
    List<Token> tokens = all();
    output.print(
        tokens,
        TextTable.of(tokens)
            .column("NAME", Token::getName)
            .column("ROLE", Token::getRole)
            .column("SCOPES", token -> Cells.scopes(token.getScopes()))
            .column("EXPIRES", token -> Cells.time(token.getExpiresAt()))
            .column("CREATED", token -> Cells.time(token.getCreatedAt()))
            .column("BY", Token::getCreatedBy)
            .column("ID", Token::getId));
  }

  @Command(description = "Create a token and print its secret, which is shown only now.")
  void create(
      @Parameters(paramLabel = "<name>") String name,
      @Option(
              names = "--role",
              required = true,
              paramLabel = "<role>",
              description = "viewer, operator or admin.")
          Role role,
      @Option(
              names = "--scope",
              paramLabel = "<scope>",
              description =
                  "A catalog, catalog.schema, store:name, engine:name, URI prefix or *. Repeat it for several. With read-only: in front, it allows no upkeep, erasure or REGISTER. Default: everything.")
          @Nullable List<String> scopes,
      @Option(
              names = "--expires-in",
              paramLabel = "<duration>",
              description = "Such as 90d. Default: never.")
          @Nullable String expiresIn)
      throws ApiException, InterruptedException {
    TokenRequest request =
        new TokenRequest().name(name).role(role).scopes(scopes).expiresIn(expiresIn);
    // Creating is not safe to retry, so a harmless call waits for the service first.
    remote.call(service -> service.tokens().getMe());
    try {
      Token token = remote.once(service -> service.tokens().createToken(request));
      output.print(token, token.getToken());
    } catch (ApiException e) {
      if (e.getCode() / 100 == 4) {
        throw e;
      }
      throw new CommandFailure(
          Service.describe(e)
              + ". If 'tarn tokens' lists "
              + name
              + ", revoke it and create it again.");
    }
  }

  @Command(description = "Revoke a token at once. Its schedules go on.")
  void revoke(@Parameters(paramLabel = "<name or id>") String key)
      throws ApiException, InterruptedException {
    List<Token> tokens = all();
    Token token =
        tokens.stream()
            .filter(other -> other.getId().toString().equalsIgnoreCase(key))
            .findFirst()
            .or(() -> tokens.stream().filter(other -> other.getName().equals(key)).findFirst())
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "Cannot revoke the token: none in your scopes has this name or id. 'tarn tokens' lists them."));
    remote.delete(service -> service.tokens().revokeToken(token.getId()));
    output.print(token, "Revoked " + token.getName());
  }

  private List<Token> all() throws ApiException, InterruptedException {
    return remote.call(service -> service.tokens().listTokens()).getItems();
  }
}
