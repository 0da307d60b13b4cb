package dev.tarn.iceberg.table.columns;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnListTest {
  private static final Type TEXT = Types.StringType.get();
  private static final Schema PEOPLE =
      new Schema(
          List.of(
              required(1, "id", TEXT),
              required(2, "Email", TEXT),
              optional(3, "a.b", TEXT),
              optional(4, "home", pair(7, "zip", "city")),
              optional(5, "cards", Types.ListType.ofOptional(9, pair(10, "pan", "kind"))),
              optional(6, "tags", Types.MapType.ofOptional(12, 13, TEXT, pair(14, "x", "y")))),
          Set.of(1, 2));

  private final InMemoryCatalog catalog = new InMemoryCatalog();
  private final TableIdentifier name = TableIdentifier.of("s", "t");
  private Table table;
  private ColumnList list;

  @BeforeEach
  void createTable() {
    catalog.initialize("memory", Map.of());
    catalog.createNamespace(name.namespace());
    table = catalog.createTable(name, PEOPLE);
  }

  @ParameterizedTest
  @CsvSource({
    "EMAIL, Email",
    "a.b, a.b",
    "`a.b`, a.b",
    "home, home",
    "HOME.zip, home.zip",
    "home.zip home.city, home",
    "cards.pan, cards.element.pan",
    "cards.element.pan cards.kind, cards",
    "cards.element, cards",
    "tags.value.x, tags.value.x",
    "tags.key, tags"
  })
  void findsWhatANameMeans(String names, String leftOut) {
    LeftOut found = bind(false, names);

    assertThat(LeftOut.namesOf(found.ids(), metadata())).containsExactly(leftOut);
    assertThat(found.shown(table.schema()).findField(leftOut)).isNull();
    assertThat(found.shown(table.schema()).findField("id")).isNotNull();
  }

  @Test
  void aKeyStaysOnlyWhole() {
    assertThat(bind(false, "home").shown(table.schema()).identifierFieldIds()).hasSize(2);
    assertThat(bind(false, "email").shown(table.schema()).identifierFieldIds()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExcludedColumnStaysOutUnderEachNameThatItHad(boolean syncsBetween) {
    bind(false, "a.b home.zip");
    List<UnaryOperator<UpdateSchema>> changes =
        List.of(
            update -> update.renameColumn("a.b", "c"),
            update -> update.deleteColumn("c").deleteColumn("home.zip"),
            update -> update.renameColumn("home", "place"),
            update -> update.addColumn("C", TEXT).addColumn("place", "zip", TEXT),
            update -> update.addColumn(null, "a.b", TEXT).addColumn("new", TEXT));
    for (UnaryOperator<UpdateSchema> change : changes) {
      change.apply(table.updateSchema()).commit();
      if (syncsBetween) {
        bind(false, "A.B home.zip");
      }
    }

    assertThat(shown(false, "a.b home.zip"))
        .contains("new", "place.city")
        .doesNotContain("C", "a.b", "place.zip");
    recreate(
        optional(1, "c", TEXT),
        optional(2, "place", pair(4, "zip", "city")),
        optional(3, "other", TEXT));
    assertThat(shown(false, "a.b home.zip")).containsExactlyInAnyOrder("other", "place.city");
  }

  @Test
  void aNameThatAColumnHadBeforeItWasChosenIsFreeForAnother() {
    table.updateSchema().renameColumn("a.b", "ssn").commit();
    table.updateSchema().addColumn(null, "a.b", TEXT).commit();

    for (int sync = 0; sync < 2; sync++) {
      assertThat(shown(false, "ssn")).contains("a.b").doesNotContain("ssn");
    }
  }

  @Test
  void onlyAllowedFieldsGetIn() {
    String names = "id home a.b later";
    assertThat(shown(true, names)).containsExactlyInAnyOrder("id", "a.b", "home.zip", "home.city");
    assertThat(list.lacking()).containsExactly("later");

    table.updateSchema().renameColumn("id", "key").deleteColumn("a.b").commit();
    table.updateSchema().renameColumn("Email", "a.b").addColumn("home", "phone", TEXT).commit();
    table.updateSchema().addColumn("id", TEXT).addColumn("later", TEXT).commit();
    assertThat(shown(true, names))
        .containsExactlyInAnyOrder("key", "later", "home.zip", "home.city");

    table.updateSchema().deleteColumn("later").commit();
    table.updateSchema().addColumn("later", TEXT).commit();
    assertThat(shown(true, names)).contains("later");

    recreate(
        optional(1, "a.b", TEXT),
        optional(2, "key", TEXT),
        optional(3, "home", pair(4, "phone", "zip")));
    assertThat(shown(true, names)).containsExactlyInAnyOrder("key", "home.zip");
  }

  @Test
  void aStructThatIsReplacedByAValueIsNoLongerAllowed() {
    bind(true, "id home.city");

    catalog
        .buildTable(name, new Schema(optional(1, "home", TEXT), optional(2, "id", TEXT)))
        .replaceTransaction()
        .commitTransaction();
    table.refresh();

    assertThat(shown(true, "id home.city")).containsExactly("id");
  }

  @Test
  void aMapsKeyIsNotAllowedByItsValue() {
    assertThatThrownBy(() -> bind(true, "id tags.x"))
        .hasMessageContaining("tags.value.x lies in a map");
    assertThat(shown(true, "tags.x tags.key cards.kind"))
        .containsExactlyInAnyOrder("tags.key", "tags.value.x", "cards.element.kind");
  }

  private LeftOut bind(boolean allows, String names) {
    list = ColumnList.bind(allows, List.of(names.split(" ", -1)), list, metadata());
    return list.leftOutOf(metadata());
  }

  private List<String> shown(boolean allows, String names) {
    Schema shown = bind(allows, names).shown(table.schema());
    return shown.columns().stream()
        .flatMap(column -> ColumnNames.leavesOf(column).stream())
        .map(shown::findColumnName)
        .toList();
  }

  private void recreate(Types.NestedField... columns) {
    catalog.dropTable(name, false);
    table = catalog.createTable(name, new Schema(columns));
  }

  private TableMetadata metadata() {
    return ((HasTableOperations) table).operations().current();
  }

  private static Types.StructType pair(int firstId, String one, String other) {
    return Types.StructType.of(optional(firstId, one, TEXT), optional(firstId + 1, other, TEXT));
  }
}
