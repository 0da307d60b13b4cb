package dev.tarn.contract.conversion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Fault;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionFlagsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--catalog lake --database sales --mor-table orders --cow-table fast",
        "--catalog=lake --schema=sales --mor_table=orders --cow_table=fast",
        "--COW-TABLE fast --morTable orders --schema sales --database sales --catalog lake"
      })
  void flagsTakeEverySpelling(String line) {
    SyncEntry entry = parse(line).syncs().get(0);

    assertThat(entry.source(entry.morTable())).hasToString("lake.sales.orders");
    assertThat(entry.target(entry.morTable())).hasToString("lake.sales.fast");
  }

  @Test
  void severalTablesGetDefaultNames() {
    ConversionSpec spec =
        parse("--catalog lake --schema s --mor_table a,`b,c`, --parallelism 2 --verify --retain 0");

    assertThat(spec.syncs())
        .extracting(entry -> entry.target(entry.morTable()).table())
        .containsExactly("a_cow", "b,c_cow");
    assertThat(spec.parallelism()).isEqualTo(2);
    assertThat(spec.options().verify()).isTrue();
    assertThat(spec.options().pair().retain()).isZero();
  }

  @Test
  void aSchemaAloneMeansAllItsTables() {
    assertThat(parse("--catalog lake --schema s --exclude tmp_*,old").syncs())
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.morTable()).isNull();
              assertThat(entry.exclude()).containsExactly("tmp_*", "old");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"MIRROR", "mirror", "Mirror"})
  void aMirrorMayLieInAnotherCatalog(String method) {
    ConversionSpec spec =
        parse(
            "--catalog lake --schema s --mor_table t --cow_table t --cow_catalog serving --merge_small_files --method "
                + method);

    assertThat(spec.options().pair().method()).isEqualTo(Method.MIRROR);
    assertThat(spec.syncs().get(0).target("t")).hasToString("serving.s.t");
  }

  @Test
  void anyMethodMayNameTheSourcesOwnCatalog() {
    assertThat(parse("--catalog lake --schema s --cow_catalog lake").syncs().get(0).target("t"))
        .hasToString("lake.s.t_cow");
  }

  @Test
  void theClassForCdcTakesNoOtherMethod() {
    assertThat(parse(Method.CDC, "--sync_json f --method cdc").options().pair().method())
        .isEqualTo(Method.CDC);
    assertThat(
            catchThrowableOfType(
                    InvalidInputException.class,
                    () -> parse(Method.CDC, "--sync_json f --method MIRROR"))
                .faults())
        .extracting(Fault::field)
        .containsExactly("--method");
  }

  @ParameterizedTest
  @CsvSource({
    "--deletes positions --rewrite_above 0 --retain_count 0, POSITIONS, 0, 0",
    "--deletes=VECTORS --rewrite-above=1 --retain-count=5 --method mirror, VECTORS, 1, 5",
    "--deletes rewrite --compact_source, REWRITE, ,",
    "--deletes rewrite --retain_count 3 --method cdc, REWRITE, , 3",
    "--rewrite_above .25, , 0.25,",
    "--verify, , ,"
  })
  void storageOptionsStayUnsetUnlessGiven(
      String line, Deletes deletes, Double rewriteAbove, Integer retainCount) {
    assertThat(parse("--catalog c --schema s " + line).options().pair())
        .extracting(PairOptions::deletes, PairOptions::rewriteAbove, PairOptions::retainCount)
        .containsExactly(deletes, rewriteAbove, retainCount);
  }

  @Test
  void theClassRegisterCowTableAndCompactSourceNameTheMethodOfNewPairsOnly() {
    assertThat(
            List.of(
                parse(Method.REGISTER, "--sync_json f").options(),
                parse(Method.DEFAULT, "--sync_json f --compact_source").options()))
        .allMatch(options -> options.methodIfNew() == Method.REGISTER)
        .allMatch(options -> options.pair().equals(PairOptions.NONE));
    assertThat(parse(Method.DEFAULT, "--sync_json f").options().methodIfNew())
        .isEqualTo(Method.MIRROR);
  }

  @Test
  void theWordDefaultResetsAnOptionOfAnyType() {
    ConversionSpec spec =
        parse(
            "--catalog c --schema s --method default --deletes Default --rewrite_above default --retain default --retain_count default --merge_small_files=default --columns default --exclude_columns default --branch default --tags default --reset primary_key");

    assertThat(spec.options().pair())
        .isEqualTo(
            new PairOptions(
                null,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                List.of(),
                List.of(),
                /* branch= */ null,
                List.of(),
                List.of(PairOption.values())));
  }

  @Test
  void whatAPairShowsIsGivenAsLists() {
    ConversionSpec spec =
        parse(
            "--catalog c --schema s --method mirror --exclude_columns ssn,address.zip --branch staging --tags eod_*,q? --include dim_*");

    assertThat(spec.options().pair())
        .extracting("excludeColumns", "branch", "tags")
        .containsExactly(List.of("ssn", "address.zip"), "staging", List.of("eod_*", "q?"));
    assertThat(spec.syncs().get(0).include()).containsExactly("dim_*");
  }

  @Test
  void aBatchFileNeedsNoOtherFlag() {
    assertThat(parse("--sync_json in.json --output_path out"))
        .extracting(ConversionSpec::syncJson, ConversionSpec::outputPath)
        .containsExactly("in.json", "out");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --catalog c --schema s --mor_table a,b --cow_table x --parallelism 0 --nope 1 | --cow_table --parallelism --nope
      --parallelism many                                                            | --catalog --schema --parallelism
      --catalog c --schema s --mor_table ,                                          | --mor_table
      --catalog c --schema s --mor_table=                                           | --mor_table
      --catalog c --schema s --mor_table                                            | --mor_table
      --catalog c --schema s --mor_table a,a                                        | --mor_table
      --catalog c --schema s --mor_table a,a_cow                                    | --mor_table
      --catalog c --schema s --mor_table a --cow_table A                            | --cow_table
      --catalog c --schema s --cow_table x                                          | --cow_table
      --catalog c --schema s --database t                                           | --database
      --catalog c --schema s --method copy                                          | --method
      --catalog c --schema s --cow_catalog d --method register                      | --cow_catalog
      --catalog c --schema s --retain 7d --reset retain                             | --reset
      --catalog c --schema s --cow_catalog d --method cdc --merge_small_files       | --cow_catalog --merge_small_files
      --catalog c --schema s --method mirror --compact_source                       | --compact_source
      --catalog c --schema s --deletes positions --compact_source                   | --compact_source
      --catalog c --schema s --deletes vectors --compact_source                     | --compact_source
      --catalog c --schema s --deletes vectors --method mirror --compact_source     | --compact_source
      --catalog c --schema s --deletes positions --method cdc                       | --deletes
      --catalog c --schema s --deletes vectors --rewrite_above 0.5 --method cdc     | --deletes --rewrite_above
      --catalog c --schema s --deletes equality                                     | --deletes
      --catalog c --schema s --deletes                                              | --deletes
      --catalog c --schema s --rewrite_above 1.01 --retain_count -1                 | --rewrite_above --retain_count
      --catalog c --schema s --rewrite_above -0.1 --retain_count 1.5                | --rewrite_above --retain_count
      --catalog c --schema s --rewrite_above NaN --retain_count all                 | --rewrite_above --retain_count
      --catalog c --schema s --rewrite_above 30% --retain_count 3000000000          | --rewrite_above --retain_count
      --catalog c --schema s --rewrite_above 1e999                                  | --rewrite_above
      --catalog c --schema s --sync_json f                                          | --sync_json
      --catalog c --schema s --exclude_columns=                                     | --exclude_columns
      --catalog c --schema s --exclude_columns ssn,                                 | --exclude_columns
      --catalog c --schema s --exclude_columns ,                                    | --exclude_columns
      --catalog c --schema s --exclude_columns --verify                             | --exclude_columns
      --catalog c --schema s --exclude_column ssn                                   | --exclude_column
      --catalog c --schema s --exclude_columns a --exclude_columns b                | --exclude_columns
      --catalog c --schema s --columns= --branch= --tags=                           | --columns --branch --tags
      --catalog c --schema s --columns a --exclude_columns b                        | --columns
      --catalog c --schema s --exclude_columns a --method register                  | --exclude_columns
      --catalog c --schema s --columns a --method cdc                               | --columns
      --catalog c --schema s --columns a --compact_source                           | --columns
      --catalog c --schema s --columns a --reset columns                            | --reset
      --catalog c --schema s --mor_table t --include t*                             | --include
      """)
  void everyWrongFlagIsNamed(String line, String flags) {
    assertThat(catchThrowableOfType(InvalidInputException.class, () -> parse(line)).faults())
        .extracting(Fault::field)
        .containsExactlyInAnyOrder(flags.split(" "));
  }

  private static ConversionSpec parse(String line) {
    return parse(Method.REGISTER, line);
  }

  private static ConversionSpec parse(Method ofClass, String line) {
    return ConversionFlags.parse(ofClass, List.of(line.split(" ")), AllowedRoots.ANY, new Faults());
  }
}
