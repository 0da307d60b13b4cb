package dev.tarn.contract.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads JSON as people save it: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, with
 * comments and trailing commas. The result is made of maps, lists, strings, numbers and booleans.
 */
public final class LenientJson {
  /** The size limit of a request body or a batch file. */
  public static final int MAX_BYTES = 4 * 1024 * 1024;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private LenientJson() {}

  /**
   * Reads one JSON object.
   *
   * @param what names the document in a fault
   * @throws InvalidInputException with the line and column, if the document is broken
   */
  public static Map<String, Object> readObject(byte[] bytes, String what) {
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      try {
        return document(parser, what);
      } catch (JsonProcessingException e) {
        JsonLocation at = requireNonNullElse(e.getLocation(), parser.currentLocation());
        throw new InvalidInputException(
            what,
            "is not valid JSON at line %d, column %d: %s"
                .formatted(at.getLineNr(), at.getColumnNr(), reason(e)));
      }
    } catch (IOException e) {
      throw new InvalidInputException(what, "is not UTF-8 or UTF-16 text: " + e.getMessage());
    }
  }

  private static Map<String, Object> document(JsonParser parser, String what) throws IOException {
    JsonToken first = parser.nextToken();
    if (first == null) {
      throw new InvalidInputException(what, "is empty; expected a JSON object");
    }
    if (first != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "expected an object", parser.currentTokenLocation());
    }
    Map<String, Object> root = object(parser);
    if (parser.nextToken() != null) {
      throw new JsonParseException(
          parser, "there is more after the object's end", parser.currentTokenLocation());
    }
    return root;
  }

  private static String reason(JsonProcessingException e) {
    String message = e.getOriginalMessage();
    if (e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")) {
      return "the text ends too early";
    }
    if (message.startsWith("Unrecognized token")) {
      // Jackson quotes the token, which may be a secret that lost its quotes.
      return "text must stand in straight double quotes";
    }
    if (message.startsWith("Invalid UTF-8")) {
      return "unexpected bytes; save the text as UTF-8 and use straight double quotes";
    }
    return message.replaceAll(" \\((for|start marker) .*", "");
  }

  private static Map<String, Object> object(JsonParser parser) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = storable(parser);
      if (parser.nextToken() != JsonToken.VALUE_NULL) {
        fields.put(name, value(parser));
      }
    }
    return fields;
  }

  private static Object value(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      return object(parser);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(parser));
      }
      return items;
    }
    if (token == JsonToken.VALUE_NULL) {
      throw new JsonParseException(parser, "a list holds null", parser.currentTokenLocation());
    }
    if (token.isBoolean()) {
      return parser.getBooleanValue();
    }
    return token.isNumeric() ? parser.getDecimalValue() : storable(parser);
  }

  // Postgres stores neither a NUL nor half a surrogate pair.
  private static String storable(JsonParser parser) throws IOException {
    String text = parser.getText();
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw new JsonParseException(
          parser, "a string holds a NUL or a broken character", parser.currentTokenLocation());
    }
    return text;
  }
}
