package dev.tidemark.ingest.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.engine.error.TidemarkException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Looks up schemas by id, over the REST API of Confluent's registry. */
final class SchemaRegistry {
  private static final int NO_SUCH_SCHEMA = 40403;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final ObjectMapper JSON = new ObjectMapper();

  /** How the messages with one id are read. With neither a schema nor a problem, they are JSON. */
  record Registered(@Nullable Schema avro, @Nullable String problem) {}

  private final String address;
  private final Optional<String> authorization;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final Map<Integer, Registered> known = new HashMap<>();

  SchemaRegistry(String url, Map<String, String> properties) {
    URI uri = parse(url);
    address =
        "%s://%s%s"
            .formatted(
                uri.getScheme(),
                uri.getRawAuthority().replaceFirst(".*@", ""),
                uri.getRawPath().replaceFirst("/$", ""));
    authorization =
        Optional.ofNullable(properties.getOrDefault("basic.auth.user.info", uri.getUserInfo()))
            .map(user -> "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)))
            .or(
                () ->
                    Optional.ofNullable(properties.get("bearer.auth.token"))
                        .map(token -> "Bearer " + token.strip()));
  }

  Registered find(int id) {
    return known.computeIfAbsent(id, this::load);
  }

  /** An id that was unknown may have been registered since. */
  void forgetProblems() {
    known.values().removeIf(registered -> registered.problem() != null);
  }

  private static URI parse(String url) {
    try {
      URI uri = new URI(url);
      if (uri.getHost() != null && url.matches("https?://.*")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message would quote a password.
    }
    throw TidemarkException.badInput(
        "--schema-registry takes a URL such as https://registry.example:8081.");
  }

  private Registered load(int id) {
    JsonNode entry = get("/schemas/ids/" + id);
    if (!entry.has("schema")) {
      return new Registered(null, "the registry at %s has no schema %d.".formatted(address, id));
    }
    String type = entry.path("schemaType").asText("AVRO");
    if (!type.equals("AVRO")) {
      return new Registered(
          null,
          type.equals("JSON")
              ? null
              : "its schema %d is %s, not Avro or JSON.".formatted(id, type));
    }
    try {
      return new Registered(define(entry, new Schema.Parser(), new HashSet<>()), null);
    } catch (AvroRuntimeException e) {
      return new Registered(null, "its schema %d is not valid: %s".formatted(id, e.getMessage()));
    }
  }

  /** The parser learns the schemas that this one refers to first. */
  private Schema define(JsonNode entry, Schema.Parser parser, Set<String> defined) {
    for (JsonNode reference : entry.path("references")) {
      String subject =
          URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
      String path =
          "/subjects/%s/versions/%d".formatted(subject, reference.path("version").asInt());
      if (defined.add(path)) {
        define(get(path), parser, defined);
      }
    }
    return parser.parse(entry.path("schema").asText());
  }

  private JsonNode get(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path)).timeout(TIMEOUT);
    authorization.ifPresent(value -> request.header("Authorization", value));
    String what = "Cannot get %s from the schema registry at %s".formatted(path, address);
    try {
      HttpResponse<String> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      int status = response.statusCode();
      if (status == 200 || (status == 404 && response.body().startsWith("{"))) {
        JsonNode body = JSON.readTree(response.body());
        if (body.has("schema") || body.path("error_code").asInt() == NO_SUCH_SCHEMA) {
          return body;
        }
      }
      throw TidemarkException.failed(
          "%s: it answers HTTP %d without a schema. Check the URL, and basic.auth.user.info or bearer.auth.token."
              .formatted(what, status));
    } catch (IOException e) {
      throw TidemarkException.failed(what, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TidemarkException.failed(what, e);
    }
  }
}
