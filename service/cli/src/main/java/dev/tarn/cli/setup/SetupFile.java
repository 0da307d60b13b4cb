package dev.tarn.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.contract.driver.Secrets;
import dev.tarn.contract.input.Fault;
import dev.tarn.contract.input.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** A set-up file that was read: what to send, and what is wrong with it. */
public final class SetupFile {
  private static final List<String> SECTIONS = List.of("stores", "schedules");

  /** Starts a top-level key that is only there to hold anchors. */
  private static final String IGNORED = "x-";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Object> sections = new LinkedHashMap<>();
  private final Outline outline = new Outline();
  private final List<String> secretValues = new ArrayList<>();
  private final Variables variables;
  private final Secrets secrets;

  public SetupFile(byte[] content, Map<String, String> environment) {
    variables = new Variables(environment);
    try {
      read(YamlText.parse(content));
    } catch (UnreadableSetup e) {
      sections.clear();
      outline.faults.clear();
      outline.faults.add(e.fault());
    }
    Map<String, String> conf = new HashMap<>();
    Stream.concat(variables.used().stream(), secretValues.stream())
        .forEach(secret -> conf.put("secret." + conf.size(), secret));
    secrets = Secrets.in(conf);
  }

  /** The file's stores and schedules, under those keys. Empty if none could be read. */
  public Map<String, Object> sections() {
    return sections;
  }

  /** Hides the file's secrets and the values of its variables. */
  public String mask(String text) {
    return secrets.mask(text);
  }

  /** The file's own faults with these of the service, in the order of their lines. */
  public List<LineFault> faults(List<Fault> fromService) {
    return Stream.concat(
            outline.faults.stream(),
            fromService.stream()
                .map(
                    fault ->
                        new LineFault(
                            outline.line(fault.field()), fault.field(), mask(fault.message())))
                .filter(fault -> !isAboutAStandIn(fault)))
        .distinct()
        .sorted(Comparator.comparingInt(LineFault::line))
        .toList();
  }

  private boolean isAboutAStandIn(LineFault fault) {
    String field = Names.fold(fault.field()) + ".";
    return outline.faults.stream()
        .anyMatch(
            own -> own.line() == fault.line() && field.startsWith(Names.fold(own.field()) + "."));
  }

  private void read(Node document) {
    if (!(document instanceof MappingNode)) {
      throw new UnreadableSetup(
          YamlText.line(document), "must be an object with stores or schedules");
    }
    outline.read(document, Place.ROOT, 0);
    // A copy in which aliases share nothing, so that no variable is filled in twice.
    JsonNode root = JSON.valueToTree(YamlText.construct(document));
    root.properties()
        .forEach(section -> readSection(Names.trim(section.getKey()), section.getValue()));
    if (sections.isEmpty() && outline.faults.isEmpty()) {
      throw new UnreadableSetup(0, "has neither stores nor schedules; write [] for none");
    }
  }

  private void readSection(String key, JsonNode value) {
    String name = Names.fold(key);
    if (key.startsWith(IGNORED)) {
      return;
    } else if (!SECTIONS.contains(name)) {
      outline.fault(key, "is not a known field; the file takes stores and schedules");
    } else if (sections.containsKey(name)) {
      outline.fault(key, "is given twice");
    } else if (value.isArray()) {
      sections.put(
          name, JSON.convertValue(withVariables(value, Place.ROOT.key(name)), Object.class));
    } else {
      outline.fault(name, "must be a list; write [] for none");
    }
  }

  /** A wrong value becomes a fault and a stand-in, so that the service can still check the rest. */
  private JsonNode withVariables(JsonNode value, Place place) {
    if (place.isDeclaration() && !value.isObject()) {
      outline.fault(place.field(), "must be an object with a name");
      return JSON.createObjectNode();
    } else if (place.isConfValue() && value.isNull()) {
      // A password that starts with # or & reads as no value.
      outline.fault(place.field(), "has no value");
    } else if (place.limitsAChange() && value.isNull()) {
      outline.fault(place.field(), "has no value; give one, or remove the key");
    } else if (place.limitsWhatIsShown()
        && (value.isNull() || (value.isArray() && value.isEmpty()))) {
      outline.fault(
          place.field(), "names nothing; give a value or the word default, or remove the key");
    } else if (place.takesVariables() && value.isTextual()) {
      return TextNode.valueOf(fillIn(value.textValue(), place));
    } else if (value instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        items.set(i, withVariables(items.get(i), place.item(i)));
      }
    }
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      field.setValue(withVariables(field.getValue(), place.key(Names.trim(field.getKey()))));
    }
    return value;
  }

  private String fillIn(String written, Place place) {
    String text = variables.fill(written, problem -> outline.fault(place.field(), problem));
    if (place.isWebhook() || Secrets.isSecret(place.lastKey(), text)) {
      secretValues.add(text);
      return text;
    }
    Optional<String> secret = variables.secretIn(written);
    secret.ifPresent(
        name ->
            outline.fault(
                place.field(),
                "must not name "
                    + name
                    + ", which looks like a secret: the API shows this setting"));
    return secret.isPresent() ? "" : text;
  }
}
