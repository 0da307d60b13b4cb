package dev.tarn.iceberg.convert;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.MIRROR;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.SYNCED;
import static dev.tarn.contract.conversion.SyncStatus.UP_TO_DATE;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepResult.UpkeepStatus;
import dev.tarn.iceberg.convert.sync.SyncStep;
import dev.tarn.iceberg.table.files.DriverCache;
import dev.tarn.iceberg.testing.Contents;
import dev.tarn.iceberg.testing.Crash;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.ForeignWriter;
import dev.tarn.iceberg.testing.ForeignWriter.Lie;
import dev.tarn.iceberg.testing.Gate;
import dev.tarn.iceberg.testing.IndexFiles;
import dev.tarn.iceberg.testing.IndexFiles.Damage;
import dev.tarn.iceberg.testing.KeyType;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.iceberg.testing.Source;
import dev.tarn.iceberg.testing.SpecReader;
import dev.tarn.iceberg.testing.StoredBytes;
import dev.tarn.iceberg.testing.TestCatalog;
import dev.tarn.iceberg.testing.Upkeep;
import dev.tarn.samples.TableWriter;
import dev.tarn.testing.Versions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.statistics.Statistics;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A real source with a CoW table of each method, beside a map of the rows that it should hold. The
 * map follows the actions alone. After every step the source must match it, and each CoW table must
 * match what it was at that table's last published sync.
 */
final class TableModel {
  enum Action {
    APPEND(9),
    APPEND_MISREPORTED(4),
    UPSERT(7),
    DELETE_BY_KEY(8),
    DELETE_BY_POSITION(9),
    EVOLVE_SCHEMA(5),
    EVOLVE_SPEC(3),
    UPGRADE_FORMAT(2),
    ROLL_BACK(3),
    CHERRY_PICK(2),
    RECREATE(1),
    COMPACT(3),
    REWRITE_MANIFESTS(2),
    TAG_SOURCE(8),
    EXPIRE(6),
    REMOVE_ORPHANS(4),
    WRITE_TO_COW(2),
    COMPACT_COW(3),
    PURGE_COW(1),
    TAG_COW(2),
    LOSE_LEDGER(1),
    UPKEEP(6),
    UPKEEP_OVERTAKEN(6),
    ERASE(5),
    TURN(2),
    SYNC_BRANCH(2),
    SYNC(18),
    CRASH(8),
    SYNC_WITH_FAULT(6);

    final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  /** The choice picks the action's details. */
  record Step(Action action, int choice) {}

  private static final List<SyncStep> STEPS = List.of(SyncStep.values());
  private static final List<Method> METHODS = List.of(REGISTER, MIRROR, REGISTER, CDC);
  private static final List<KeyType> KEYS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(KeyType.BOOLEAN)));
  private static final List<Action> OVERTAKING =
      EnumSet.range(Action.APPEND, Action.EXPIRE).stream()
          .filter(action -> action != Action.RECREATE)
          .toList();
  private static final List<String> FIXED_COLUMNS = List.of("id", "name", "k");
  private static final List<String> LINEAGE = List.of("_row_id", "_last_updated_sequence_number");
  private static final String LEAVE_OUT = "--exclude_columns=";
  private static final Pattern NAME = Pattern.compile("name-\\d+;");

  private final Lake lake;
  private final Source source;
  private final Map<Long, Map<Long, String>> rowsBySnapshot = new HashMap<>();
  private final Map<Method, List<String>> published = new EnumMap<>(Method.class);

  private final Map<Method, ChangeModel> changes = new EnumMap<>(Method.class);

  /** The pairs that began with another method, and are now synced by MIRROR. */
  private final Set<Method> turned = EnumSet.noneOf(Method.class);

  /** The pairs that had a first sync which sent its commit, and did not get to its end. */
  private final Set<Method> inDoubt = EnumSet.noneOf(Method.class);

  private final Set<Method> purged = EnumSet.noneOf(Method.class);
  private final TagModel tags = new TagModel();
  private final Random sampling;

  private TreeMap<Long, String> rows = new TreeMap<>();
  private KeyType keyType;
  private long nextId;
  private long nextName;

  TableModel(int choice) {
    // By default, tables of this size have no key index.
    Lake plain = new Lake(TestCatalog.SMALL_REST);
    lake = choice % 4 == 0 ? plain : plain.indexingEveryKey();
    source = new Source(lake, "t");
    sampling = new Random(choice);
    create(new Random(choice));
  }

  void play(Step step) {
    Statistics.label("steps").collect(step.action());
    act(step);
  }

  private void act(Step step) {
    Random choice = new Random(step.choice() * 0x9E3779B97F4A7C15L);
    Method method = pick(METHODS, choice);
    if (step.choice() % 3 == 0) {
      // As if another driver took over.
      DriverCache.forget(lake.name("t"));
      DriverCache.forget(lake.name(cowName(method)));
    }
    switch (step.action()) {
      case APPEND -> new TableWriter(source.table()).append(newRows(newIds(3 + choice.nextInt(6))));
      case APPEND_MISREPORTED ->
          new ForeignWriter(source.table())
              .append(pick(List.of(Lie.values()), choice), newRows(newIds(2)));
      case UPSERT -> new TableWriter(source.table()).upsert("k", newRows(anyId(choice)));
      case DELETE_BY_KEY -> deleteByKey(choice);
      case DELETE_BY_POSITION -> deleteByPosition(choice);
      case EVOLVE_SCHEMA -> evolveSchema(choice);
      case EVOLVE_SPEC -> evolveSpec(choice);
      case UPGRADE_FORMAT -> source.table().updateProperties().set("format-version", "3").commit();
      case ROLL_BACK -> rollBack(choice);
      case CHERRY_PICK -> cherryPick();
      case RECREATE -> recreate(choice);
      case COMPACT -> compact();
      case REWRITE_MANIFESTS -> rewriteManifests();
      case TAG_SOURCE -> tags.change(source.table(), knownSnapshots(), choice);
      case EXPIRE -> source.expire();
      case REMOVE_ORPHANS -> removeOrphans();
      case WRITE_TO_COW -> writeToCow(method, choice);
      case COMPACT_COW -> compactCow(method, choice);
      case PURGE_COW -> purge(method);
      case TAG_COW -> tag(method, choice);
      case LOSE_LEDGER -> loseLedger(method, choice);
      case UPKEEP -> upkeep(choice);
      case UPKEEP_OVERTAKEN -> upkeepOvertaken(choice);
      case ERASE -> erase();
      case TURN -> turn(method, choice);
      case SYNC_BRANCH -> syncBranch(method, choice);
      case SYNC -> sync(method, flags(method, choice), null);
      case CRASH -> sync(method, flags(method, choice), pick(STEPS, choice));
      case SYNC_WITH_FAULT -> syncWithFault(method, choice);
    }
    check(
        step.toString(),
        EnumSet.range(Action.RECREATE, Action.SYNC_WITH_FAULT).contains(step.action()));
  }

  /** With nothing retained, a last sync must leave no more than its own pin and files. */
  void settle() {
    tags.removeAll(source.table());
    for (Method method : Method.values()) {
      if (exists(method)) {
        untag(lake.load(cowName(method)));
      }
      sync(method, List.of("--retain=1h", "--retain_count=0", "--deletes=REWRITE"), null);
      assertThat(lake.load(cowName(method)).snapshots()).hasSize(1);
    }
    // A table that was purged has left its pins.
    assertThat(lake.dropLeftovers(cowName(REGISTER), "t").leftovers()).isEmpty();
    source.expire();
    removeOrphans();
    check("the last syncs", true);
    assertThat(source.pins()).hasSizeLessThanOrEqualTo(1);

    Table mirror = lake.load(cowName(REGISTER));
    assertThat(source.trySync(MIRROR, withNames(REGISTER, List.of("--retain=0s"))).errorCode())
        .isNull();
    mirror.refresh();
    assertShowsSource(REGISTER);
    assertThat(mirror.properties()).doesNotContainKey("gc.enabled");
    assertThat(source.pins()).isEmpty();

    // Each erasure of a later history would load them.
    lake.catalog
        .listTables(lake.identifier("t").namespace())
        .forEach(table -> lake.catalog.dropTable(table, false));
    ((SupportsNamespaces) lake.catalog).dropNamespace(lake.identifier("t").namespace());
  }

  /** A commit to the source alone deletes no file, so it cannot change what a CoW table shows. */
  private void check(String after, boolean cowTablesToo) {
    Table table = source.table();
    assertThat(
            SpecReader.liveRows(table).stream().map(row -> describe(row.values(), FIXED_COLUMNS)))
        .as("the source after %s", after)
        .containsExactlyInAnyOrderElementsOf(expected(rows, table.schema()));
    if (table.currentSnapshot() != null) {
      rowsBySnapshot.put(table.currentSnapshot().snapshotId(), new TreeMap<>(rows));
    }
    if (cowTablesToo) {
      published.forEach(
          (method, expected) ->
              assertThat(shownBy(method))
                  .as("the %s table after %s", method, after)
                  .isEqualTo(expected));
      published.keySet().forEach(this::checkHistory);
      Stream.of(Method.values())
          .filter(this::exists)
          .forEach(pair -> checkTags(pair, /* synced= */ false));
    }
  }

  /** A snapshot that is kept can be read, unless a purge of the source took its files. */
  private void checkHistory(Method method) {
    Table cow = lake.load(cowName(method));
    String uuid = source.table().uuid().toString();
    Contents.assertWhole(
        cow,
        Contents.list(CloseableIterable.withNoopClose(cow.snapshots())).stream()
            .filter(snapshot -> uuid.equals(snapshot.summary().get("tarn.source-uuid")))
            .toList());
  }

  private void checkTags(Method pair, boolean synced) {
    Table cow = lake.load(cowName(pair));
    tags.check(
        cow,
        synced,
        (copy, original) ->
            assertThat(described(IcebergGenerics.read(cow).useSnapshot(copy)))
                .as("the tagged snapshot %s of %s", copy, cow)
                .isEqualTo(expected(rowsBySnapshot.get(original), cow.schema())));
  }

  private boolean exists(Method pair) {
    return lake.catalog.tableExists(lake.identifier(cowName(pair)));
  }

  /** The source's snapshots whose rows the model has. */
  private List<Long> knownSnapshots() {
    return Contents.list(CloseableIterable.withNoopClose(source.table().snapshots())).stream()
        .map(Snapshot::snapshotId)
        .filter(rowsBySnapshot::containsKey)
        .toList();
  }

  /** Each row keeps all of its values and its lineage, and a whole run leaves nothing to do. */
  private void upkeep(Random choice) {
    Upkeep upkeep = anyUpkeep(choice);
    Map<Object, Record> before = rowsById(source.table());
    UpkeepResult result = upkeep.run();
    assertThat(result.errorCode()).as("%s", result).isNull();
    Statistics.label("upkeep").collect(upkeep.deletes(), result.status(), "alone");
    assertHas(source.table(), before, /* withLineage= */ true);
    if (upkeep.maxBytes() == null) {
      assertThat(upkeep.run().status()).as("after %s", result).isEqualTo(UpkeepStatus.UP_TO_DATE);
      assertThat(SpecReader.deleteFiles(source.table()))
          .noneMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
    }
  }

  /**
   * Some of the owner's actions get in just ahead of one of upkeep's commits, if it makes that
   * many.
   */
  private void upkeepOvertaken(Random choice) {
    Upkeep upkeep = anyUpkeep(choice);
    List<Step> others =
        Stream.generate(() -> new Step(pick(OVERTAKING, choice), choice.nextInt()))
            .limit(1 + choice.nextInt(3))
            .toList();
    AtomicInteger until = new AtomicInteger(1 + choice.nextInt(4) / 3);
    CompletableFuture<Void> played = new CompletableFuture<>();
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && until.decrementAndGet() == 0) {
            played.completeAsync(
                () -> {
                  others.forEach(this::act);
                  return null;
                },
                Runnable::run);
          }
          return server.get();
        };
    UpkeepResult result = lake.behind(gate, upkeep::run);
    // Throws what the actions threw on the catalog's thread.
    played.getNow(null);
    assertThat(result.errorCode()).as("%s after %s", result, others).isNull();
    Statistics.label("upkeep")
        .collect(upkeep.deletes(), result.status(), played.isDone() ? "overtaken" : "alone");
  }

  /**
   * Unless something is in the way, no byte of the schema's folder has the name of a removed row.
   */
  private void erase() {
    Table table = source.table();
    // The owner's own expiry and purges leave files that nothing lists, which an erasure does not
    // see.
    Contents.unlisted(table).stream()
        .filter(file -> !file.getFileName().toString().startsWith("tarn-"))
        .forEach(file -> table.io().deleteFile("file:" + file));

    Erasure.Report report = attemptErasure();
    for (Method pair : inDoubt) {
      String refusal = "may be about to create " + lake.name(cowName(pair));
      if (!exists(pair) && String.valueOf(report.of("t").message()).contains(refusal)) {
        lake.dropLeftovers(cowName(pair), "t");
        report = attemptErasure();
      }
    }

    assertThat(report.results())
        .allSatisfy(
            result ->
                assertThat(result.errorCode()).as("%s", result).isIn(null, "ERASURE_BLOCKED"));
    List<ErasureResult.Blocker> blockers =
        report.results().stream().flatMap(result -> result.blockers().stream()).toList();
    // A tag, a pair that takes no sync, or the pin of either.
    assertThat(blockers)
        .allMatch(
            blocker ->
                blocker.name().startsWith("user")
                    || blocker.name().startsWith(TagModel.PREFIX)
                    || blocker.reason().contains("Cannot sync")
                    || blocker.reason().startsWith("It is a pin of"));
    Statistics.label("erasures").collect(blockers.isEmpty() ? "erased" : "blocked");
    if (blockers.isEmpty()) {
      Map<String, Path> stored =
          StoredBytes.matches(NAME, table.location().replaceFirst("/t$", ""));
      assertThat(stored.keySet())
          .as("%s", stored)
          .containsExactlyInAnyOrderElementsOf(rows.values());
    }
  }

  private Erasure.Report attemptErasure() {
    TableName[] cows =
        Stream.of(Method.values())
            .map(method -> lake.name(cowName(method)))
            .toArray(TableName[]::new);
    Erasure.Report report = new Erasure(source).knowing(cows).attempt();
    report
        .outcome()
        .reporter()
        .fed(ConversionResult.class)
        .forEach(
            synced -> {
              assertShowsSource(pairOf(synced));
              checkTags(pairOf(synced), /* synced= */ true);
            });
    return report;
  }

  private Upkeep anyUpkeep(Random choice) {
    maybeDamageIndex(source.table());
    // Beside the small target no file is merged, and a run has many parts.
    source
        .table()
        .updateProperties()
        .set("write.target-file-size-bytes", choice.nextBoolean() ? "100" : "1000000")
        .commit();
    return new Upkeep(
        new Source(lake.committingOften(), source.name()),
        pick(List.of(Deletes.values()), choice),
        pick(List.of(0.3, 0.7), choice),
        choice.nextInt(4) == 0 ? 4000L : null);
  }

  private List<String> flags(Method pair, Random choice) {
    Method method = methodOf(pair);
    Deletes deletes = method == CDC ? Deletes.REWRITE : pick(allowed(pair), choice);
    List<String> flags =
        Lists.newArrayList(
            "--tags=" + TagModel.PREFIX + "*",
            "--retain=" + (choice.nextInt(3) > 0 || method == REGISTER ? "24h" : "0s"),
            "--retain_count=" + pick(List.of(0, 2, 100), choice),
            "--verify=" + (choice.nextInt(6) == 0),
            method == CDC
                ? "--parallelism=1"
                : "--rewrite_above=" + pick(List.of(0.3, 0.7), choice),
            "--deletes=" + deletes,
            "--compact_source="
                + (method == REGISTER && deletes == Deletes.REWRITE && choice.nextInt(3) == 0),
            "--merge_small_files=" + (method != CDC && choice.nextInt(4) == 0));
    if (method == MIRROR && choice.nextBoolean()) {
      flags.add(LEAVE_OUT + pick(List.of("name", "k", "default"), choice));
    }
    return flags;
  }

  /** Vectors come late where positions are possible, since they end that for good. */
  private List<Deletes> allowed(Method method) {
    boolean newFormat =
        TableUtil.formatVersion(source.table()) == 3
            || (exists(method) && TableUtil.formatVersion(lake.load(cowName(method))) == 3);
    return newFormat
        ? List.of(Deletes.REWRITE, Deletes.VECTORS)
        : List.of(
            Deletes.REWRITE,
            Deletes.REWRITE,
            Deletes.POSITIONS,
            Deletes.POSITIONS,
            Deletes.VECTORS);
  }

  /** The sync is whole, or an erasure could still sync the pair by its old method. */
  private void turn(Method pair, Random choice) {
    turned.add(pair);
    List<String> flags = flags(pair, choice);
    if (flags.contains(LEAVE_OUT + "name") || flags.contains(LEAVE_OUT + "k")) {
      changesOf(pair).allowBreak();
    }
    sync(pair, flags, null);
  }

  /** The pair shows a branch on any snapshot, and then main again. */
  private void syncBranch(Method pair, Random choice) {
    if (knownSnapshots().isEmpty()) {
      return;
    }
    long head = pick(knownSnapshots(), choice);
    source.table().manageSnapshots().createBranch("staging", head).commit();
    untagIfItMustStartAnew(pair);
    List<String> flags = flags(pair, choice);
    flags.remove("--compact_source=true");
    flags.add("--branch=staging");

    ConversionResult result = source.trySync(methodOf(pair), withNames(pair, flags));

    assertThat(result.errorCode()).as("%s", result).isNull();
    assertThat(shownBy(pair))
        .isEqualTo(expected(rowsBySnapshot.get(head), lake.load(cowName(pair)).schema()));
    checkTags(pair, /* synced= */ true);
    source.table().manageSnapshots().removeBranch("staging").commit();
    flags = flags(pair, choice);
    flags.add("--branch=default");
    sync(pair, flags, null);
  }

  private Method methodOf(Method pair) {
    return turned.contains(pair) ? MIRROR : pair;
  }

  private void sync(Method method, List<String> flags, SyncStep crashAfter) {
    untagIfItMustStartAnew(method);
    boolean isFirst = !exists(method);
    if (!isFirst) {
      maybeDamageIndex(lake.load(cowName(method)));
    }
    Set<SyncStep> reached = new HashSet<>();
    try {
      ConversionResult result =
          source.syncInSteps(
              methodOf(method),
              step -> {
                reached.add(step);
                if (step == crashAfter) {
                  throw new Crash();
                }
              },
              withNames(method, flags));
      assertThat(result.status()).as("%s", result).isIn(SYNCED, UP_TO_DATE);
      assertThat(String.valueOf(result.message())).doesNotContain("not trimmed");
      Snapshot head = source.table().currentSnapshot();
      assertThat(result.sourceSnapshotId())
          .isEqualTo(head == null ? null : String.valueOf(head.snapshotId()));
      assertThat(result.rowCount()).as("%s", result).isEqualTo(rows.size());
      Statistics.label("syncs").collect(method, result.status());
      reached.add(SyncStep.PUBLISHED);
      checkTags(method, /* synced= */ true);
      checkLeftOut(method, flags);
    } catch (Crash crash) {
      Statistics.label("syncs").collect(method, "died after " + crashAfter);
      if (isFirst && reached.contains(SyncStep.PUBLISHED)) {
        inDoubt.add(method);
      }
    }
    if (reached.contains(SyncStep.PUBLISHED)) {
      assertShowsSource(method);
    }
  }

  private void checkLeftOut(Method pair, List<String> flags) {
    Table cow = lake.load(cowName(pair));
    if (flags.stream().anyMatch(flag -> flag.startsWith(LEAVE_OUT))) {
      for (String column : FIXED_COLUMNS) {
        assertThat(cow.schema().findField(column) == null)
            .as("%s is left out by %s", column, flags)
            .isEqualTo(flags.contains(LEAVE_OUT + column));
      }
    }
    if (cow.schema().findField("name") == null
        && (flags.contains("--retain=0s") || flags.contains("--retain_count=0"))
        && cow.refs().keySet().stream().noneMatch(ref -> ref.startsWith("user"))) {
      // The owner's purge of an earlier table leaves Tarn's own files, and a sync says to do this.
      if (purged.remove(pair)) {
        lake.dropLeftovers(cowName(pair), "t");
      }
      assertThat(StoredBytes.matches(NAME, cow.location())).as("after %s", flags).isEmpty();
      Statistics.label("columns").collect("no byte is left");
    }
  }

  /** One commit lands or not, is answered wrongly, and may be followed by a failed load. */
  private void syncWithFault(Method method, Random choice) {
    untagIfItMustStartAnew(method);
    AtomicInteger untilFault = new AtomicInteger(1 + choice.nextInt(method == REGISTER ? 5 : 2));
    boolean lands = choice.nextBoolean();
    int status = choice.nextBoolean() ? 409 : 500;
    AtomicBoolean failNextLoad = new AtomicBoolean(choice.nextBoolean());
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && untilFault.decrementAndGet() == 0) {
            return Gate.Reply.error(
                status, "Fault", lands ? "Was " + server.get().status() : "Dropped");
          }
          // The client would wait a second before it tried a 503 again.
          return untilFault.get() == 0 && failNextLoad.getAndSet(false)
              ? Gate.Reply.error(507, "Fault", "Down")
              : server.get();
        };
    String[] flags = withNames(method, flags(method, choice));
    boolean isFirst = !exists(method);
    ConversionResult result = lake.behind(gate, () -> source.trySync(methodOf(method), flags));
    if (isFirst
        && (result.errorCode() != null
            || String.valueOf(result.message()).contains("not trimmed"))) {
      inDoubt.add(method);
    }

    assertThat(result.errorCode()).as("%s", result).isIn(null, "UNAVAILABLE");
    Statistics.label("syncs").collect(method, "faulted: " + result.status());
    if (result.errorCode() == null
        || (published.containsKey(method) && !shownBy(method).equals(published.get(method)))) {
      assertShowsSource(method);
    }
    if (result.errorCode() == null && !String.valueOf(result.message()).contains("not trimmed")) {
      checkTags(method, /* synced= */ true);
    }
  }

  private void assertShowsSource(Method method) {
    Table cow = lake.load(cowName(method));
    Contents.assertOnlyChosenDeletes(cow);
    published.put(method, expected(rows, cow.schema()));
    Map<Object, Record> originals = rowsById(source.table());
    // The owner's compaction gives the rows new ids.
    boolean isSync = cow.currentSnapshot().summary().containsKey("tarn.source-uuid");
    assertHas(cow, originals, /* withLineage= */ methodOf(method) != CDC && isSync);
    changesOf(method).published(source.table(), originals.values(), sampling);
  }

  private ChangeModel changesOf(Method pair) {
    return changes.computeIfAbsent(pair, unknown -> new ChangeModel(lake, cowName(pair)));
  }

  /** Compares all columns, and the lineage of each original that has one. */
  private static void assertHas(Table table, Map<Object, Record> originals, boolean withLineage) {
    List<String> columns = table.schema().columns().stream().map(Types.NestedField::name).toList();
    Map<Object, Record> copies = rowsById(table);
    assertThat(copies.keySet()).containsAll(originals.keySet());
    originals.forEach(
        (id, row) -> {
          List<String> fields = new ArrayList<>(columns);
          if (withLineage && row.getField(LINEAGE.get(0)) != null) {
            fields.addAll(LINEAGE);
          }
          assertThat(describe(copies.get(id), fields)).isEqualTo(describe(row, fields));
        });
  }

  private static Map<Object, Record> rowsById(Table table) {
    return SpecReader.liveRows(table).stream()
        .map(SpecReader.Row::values)
        .collect(toMap(row -> row.get(0), row -> row));
  }

  private List<String> shownBy(Method method) {
    return described(IcebergGenerics.read(lake.load(cowName(method))));
  }

  private static List<String> described(IcebergGenerics.ScanBuilder scan) {
    return Contents.list(scan.build()).stream()
        .map(row -> describe(row, FIXED_COLUMNS))
        .sorted()
        .toList();
  }

  private List<String> expected(Map<Long, String> names, Schema shown) {
    return names.entrySet().stream()
        .map(
            row ->
                String.join(
                    "|",
                    row.getKey().toString(),
                    shown.findField("name") == null ? "-" : row.getValue(),
                    shown.findField("k") == null ? "-" : Contents.show(keyOf(row.getKey()))))
        .sorted()
        .toList();
  }

  /** A column that the row lacks is a dash. */
  private static String describe(Record row, List<String> columns) {
    return columns.stream()
        .map(
            column ->
                row.struct().field(column) == null ? "-" : Contents.show(row.getField(column)))
        .collect(joining("|"));
  }

  private Object keyOf(long id) {
    return id == 4 ? null : keyType.value(id);
  }

  private long[] newIds(int count) {
    nextId += count;
    return LongStream.range(nextId - count, nextId).toArray();
  }

  private List<Record> newRows(long... ids) {
    LongStream.of(ids).forEach(id -> rows.put(id, "name-" + nextName++ + ";"));
    return records(LongStream.of(ids).boxed().toList());
  }

  private List<Record> records(Collection<Long> ids) {
    Table table = source.table();
    List<Record> records = new ArrayList<>();
    for (long id : ids) {
      Record record = new TableWriter(table).row(id, rows.get(id), keyOf(id));
      for (int i = FIXED_COLUMNS.size(); i < record.size(); i++) {
        boolean wide = table.schema().columns().get(i).type().equals(Types.LongType.get());
        record.set(i, wide ? (Object) (id % 2) : (Object) (int) (id % 2));
      }
      records.add(record);
    }
    return records;
  }

  private long anyId(Random choice) {
    return rows.isEmpty() ? nextId++ : pick(List.copyOf(rows.keySet()), choice);
  }

  private void deleteByKey(Random choice) {
    long id = anyId(choice);
    ForeignWriter writer = new ForeignWriter(source.table());
    String[] columns = pick(List.of("k", "id", "k name", "id k"), choice).split(" ");
    DeleteFile delete =
        writer.equalityDelete(records(List.of(id)), writer.unpartitioned(), null, columns);
    writer.commit(
        choice.nextInt(5) == 0
            ? writer.misreported(pick(List.of(Lie.values()), choice), delete)
            : delete);
    rows.remove(id);
  }

  private void deleteByPosition(Random choice) {
    long id = anyId(choice);
    source.deleteByPosition(id);
    rows.remove(id);
  }

  /** Adds, drops, renames or widens one of two spare columns. */
  private void evolveSchema(Random choice) {
    Table table = source.table();
    String column = choice.nextBoolean() ? "a" : "b";
    String other = column.equals("a") ? "b" : "a";
    int change = choice.nextInt(3);
    UpdateSchema update = table.updateSchema();
    if (table.schema().findField(column) == null) {
      update.addColumn(column, Types.IntegerType.get());
    } else if (change == 0) {
      update.deleteColumn(column);
    } else if (change == 1 && table.schema().findField(other) == null) {
      update.renameColumn(column, other);
    } else {
      update.updateColumn(column, Types.LongType.get());
    }
    update.commit();
  }

  private void evolveSpec(Random choice) {
    Table table = source.table();
    UpdatePartitionSpec update = table.updateSpec();
    if (table.spec().isPartitioned()) {
      update.removeField(table.spec().fields().get(0).name());
    } else {
      update.addField(
          choice.nextBoolean() ? Expressions.bucket("id", 2) : Expressions.truncate("id", 16));
    }
    update.commit();
  }

  private void rollBack(Random choice) {
    Table table = source.table();
    List<Long> ancestors = SnapshotUtil.currentAncestorIds(table);
    if (ancestors.size() > 1) {
      long target = ancestors.get(1 + choice.nextInt(Math.min(3, ancestors.size() - 1)));
      if (rowsBySnapshot.containsKey(target)) {
        table.manageSnapshots().rollbackTo(target).commit();
        rows = new TreeMap<>(rowsBySnapshot.get(target));
      }
    }
  }

  private void create(Random choice) {
    keyType = pick(KEYS, choice);
    Statistics.label("keys").collect(keyType);
    // On Iceberg 1.10, Tarn refuses to rewrite Avro files of format 3.
    String other = Versions.icebergIsAtLeast("1.11") ? "avro" : "parquet";
    String format = pick(List.of("parquet", "parquet", "parquet", other), choice);
    lake.create("t", "format-version", keyType.formatVersion(), "write.format.default", format)
        .table()
        .updateSchema()
        .addColumn("k", keyType.type())
        .commit();
  }

  private void recreate(Random choice) {
    tags.removeAll(source.table());
    lake.catalog.dropTable(lake.identifier("t"), true);
    rows.clear();
    create(choice);
    // Those of the purged table, in the same folder.
    removeOrphans();
    // The purge took the files that the REGISTER table lists.
    published.remove(REGISTER);
    changes.values().forEach(ChangeModel::allowBreak);
  }

  /**
   * From the model, since Spark's compaction reads by Iceberg's planner. The rows get new row ids.
   */
  private void compact() {
    Table table = source.table();
    RowDelta delta = table.newRowDelta();
    if (table.currentSnapshot() != null) {
      SpecReader.dataFiles(table).forEach(delta::removeRows);
      SpecReader.deleteFiles(table).forEach(delta::removeDeletes);
      new TableWriter(table).write(records(rows.keySet())).forEach(delta::addRows);
      delta.validateFromSnapshot(table.currentSnapshot().snapshotId()).commit();
    }
  }

  private void rewriteManifests() {
    if (source.table().currentSnapshot() != null) {
      source.table().rewriteManifests().clusterBy(file -> 0).commit();
    }
  }

  /** What remove_orphan_files does with no age limit, without its second of Spark planning. */
  private void removeOrphans() {
    Table table = source.table();
    Contents.unlisted(table).forEach(file -> table.io().deleteFile("file:" + file));
  }

  private void writeToCow(Method method, Random choice) {
    if (published.remove(method) != null) {
      TableWriter writer = new TableWriter(lake.load(cowName(method)));
      writer.append(List.of(writer.row(-1L)));
      new Source(lake, cowName(method)).deleteByPosition(anyId(choice));
      // A turn cannot start from rows that no sync published.
      if (method == REGISTER) {
        changesOf(method).allowBreak();
      }
    }
  }

  /** Where the table allows it, the owner may then expire its history. */
  private void compactCow(Method method, Random choice) {
    if (!published.containsKey(method) || published.get(method).isEmpty()) {
      return;
    }
    Table cow = lake.load(cowName(method));
    RewriteFiles rewrite =
        cow.newRewrite().validateFromSnapshot(cow.currentSnapshot().snapshotId());
    SpecReader.dataFiles(cow).forEach(rewrite::deleteFile);
    SpecReader.deleteFiles(cow).forEach(rewrite::deleteFile);
    new TableWriter(cow).write(List.copyOf(rowsById(cow).values())).forEach(rewrite::addFile);
    rewrite.commit();
    if (choice.nextInt(3) == 0 && !cow.properties().containsKey("gc.enabled")) {
      new Source(lake, cowName(method)).expire();
      // With no record of a sync, a change of columns looks like another source.
      changesOf(method).allowBreak();
    }
  }

  private void tag(Method method, Random choice) {
    if (published.containsKey(method)) {
      Table cow = lake.load(cowName(method));
      String tag = "user" + choice.nextInt(2);
      ManageSnapshots change = cow.manageSnapshots();
      (cow.refs().containsKey(tag)
              ? change.removeTag(tag)
              : change.createTag(tag, cow.currentSnapshot().snapshotId()))
          .commit();
    }
  }

  private static void untag(Table cow) {
    cow.refs().keySet().stream()
        .filter(ref -> ref.startsWith("user"))
        .forEach(tag -> cow.manageSnapshots().removeTag(tag).commit());
  }

  /**
   * A table that was partitioned may lose its history to a re-created source, which tags forbid.
   */
  private void untagIfItMustStartAnew(Method method) {
    if (exists(method)) {
      Table cow = lake.load(cowName(method));
      String uuid = source.table().uuid().toString();
      if (cow.specs().values().stream().anyMatch(spec -> !spec.fields().isEmpty())
          && cow.currentSnapshot() != null
          && !uuid.equals(cow.currentSnapshot().summary().get("tarn.source-uuid"))) {
        untag(cow);
      }
    }
  }

  private void maybeDamageIndex(Table table) {
    IndexFiles index = new IndexFiles(table);
    if (!index.all().isEmpty() && sampling.nextInt(3) == 0) {
      Damage damage = pick(List.of(Damage.values()), sampling);
      Statistics.label("damaged indexes").collect(damage);
      index.damage(pick(index.all(), sampling), damage, sampling);
    }
  }

  private void loseLedger(Method method, Random choice) {
    if (published.containsKey(method)) {
      Table cow = lake.load(cowName(method));
      List<String> files = Contents.ledgerOf(cow.currentSnapshot());
      if (!files.isEmpty()) {
        cow.io().deleteFile(pick(files, choice));
      }
    }
  }

  /**
   * Rolls the last append back, deletes its keys, and adds its files again, which that delete then
   * misses.
   */
  private void cherryPick() {
    Table table = source.table();
    Snapshot last = table.currentSnapshot();
    if (last != null
        && last.operation().equals("append")
        && last.parentId() != null
        && table.snapshot(last.parentId()) != null
        && rowsBySnapshot.containsKey(last.parentId())
        && last.schemaId() == table.schema().schemaId()
        && !last.summary().containsKey("source-snapshot-id")) {
      Map<Long, String> before = rowsBySnapshot.get(last.parentId());
      table.manageSnapshots().rollbackTo(last.parentId()).commit();
      new ForeignWriter(table)
          .deleteLike(
              records(rows.keySet().stream().filter(id -> !before.containsKey(id)).toList()), "id");
      rowsBySnapshot.put(table.currentSnapshot().snapshotId(), before);
      table.manageSnapshots().cherrypick(last.snapshotId()).commit();
    }
  }

  private void purge(Method method) {
    lake.catalog.dropTable(lake.identifier(cowName(method)), true);
    published.remove(method);
    changes.remove(method);
    turned.remove(method);
    purged.add(method);
  }

  private static String[] withNames(Method method, List<String> flags) {
    return Stream.concat(Stream.of("--cow_table=" + cowName(method)), flags.stream())
        .toArray(String[]::new);
  }

  private static Method pairOf(ConversionResult result) {
    return Method.valueOf(result.cowTable().substring("t_".length()));
  }

  private static String cowName(Method method) {
    return "t_" + method;
  }

  private static <T> T pick(List<T> items, Random choice) {
    return items.get(choice.nextInt(items.size()));
  }
}
