package dev.tarn.conversion;

import dev.tarn.contract.conversion.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

interface StoredPairs extends Repository<StoredPair, Long> {
  Optional<StoredPair> findById(long id);

  List<StoredPair> findByEngine(String engine);

  List<StoredPair> findByIdIn(Collection<Long> ids);

  Optional<StoredPair> findByEngineAndCowCatalogAndCowSchemaAndCowTable(
      String engine, String cowCatalog, String cowSchema, String cowTable);

  default Optional<StoredPair> find(String engine, TableName cowTable) {
    return findByEngineAndCowCatalogAndCowSchemaAndCowTable(
        engine, cowTable.catalog(), cowTable.schema().toString(), cowTable.table());
  }

  /** Finds each pair whose source is one of the tables, or lies in one of the whole schemas. */
  @NativeQuery(
      """
      SELECT * FROM conversion_pair WHERE engine = :engine
        AND (mor_schema = ANY (:wholeSchemas) OR mor_schema = ANY (:schemas) AND mor_table = ANY (:tables))
      ORDER BY id
      """)
  List<StoredPair> findBySource(
      String engine, String[] wholeSchemas, String[] schemas, String[] tables);

  /** Takes the keys of {@link PairName#targetKey}, in any letter case. */
  @NativeQuery(
      """
      SELECT * FROM conversion_pair WHERE engine = :engine
        AND (columns <> '{}' OR exclude_columns <> '{}' OR branch IS NOT NULL OR tags <> '{}')
        AND (cardinality(CAST(:targets AS text[])) = 0
          OR lower(cow_catalog || '/' || cow_schema || '/' || cow_table) IN (SELECT lower(unnest(CAST(:targets AS text[])))))
      ORDER BY last_synced_at DESC NULLS LAST, id
      """)
  List<StoredPair> findChoosing(String engine, String[] targets);

  /** With no table, finds those of the whole schema. */
  @NativeQuery(
      """
      SELECT * FROM conversion_pair WHERE engine = :engine AND source_seen_at IS NOT NULL
        AND (lower(catalog), lower(mor_schema), lower(mor_table)) = (lower(:catalog), lower(:schema), lower(coalesce(:table, mor_table)))
      ORDER BY id
      """)
  List<StoredPair> findBySourceInAnyCase(
      String engine, String catalog, String schema, @Nullable String table);

  /**
   * Adds those of the pairs that are new. They come as JSON rows, and are written in one order to
   * avoid deadlocks.
   */
  @Modifying
  @NativeQuery(
      """
      INSERT INTO conversion_pair (engine, catalog, mor_schema, mor_table, cow_catalog, cow_schema, cow_table, method)
      SELECT :engine, name ->> 'catalog', name ->> 'schema', name ->> 'morTable',
             name ->> 'cowCatalog', name ->> 'cowSchema', name ->> 'cowTable', method
      FROM jsonb_to_recordset(CAST(:pairs AS jsonb)) AS given (name jsonb, method text)
      ORDER BY 5, 6, 7 ON CONFLICT DO NOTHING
      """)
  void addNew(String engine, String pairs);

  /** Locks the pairs, which come as for {@link #addNew}. */
  @NativeQuery(
      """
      SELECT * FROM conversion_pair WHERE engine = :engine AND (cow_catalog, cow_schema, cow_table) IN (
        SELECT name ->> 'cowCatalog', name ->> 'cowSchema', name ->> 'cowTable'
        FROM jsonb_to_recordset(CAST(:pairs AS jsonb)) AS given (name jsonb))
      ORDER BY id FOR NO KEY UPDATE
      """)
  List<StoredPair> lock(String engine, String pairs);

  @Modifying
  @Transactional
  @Query("delete from StoredPair where id = :id")
  void forget(long id);

  @Modifying
  @Query("delete from StoredPair where id = :id and sourceSeenAt is null")
  void forgetIfNeverSeen(long id);

  @Modifying
  @NativeQuery("UPDATE conversion_pair SET leftovers = :leftovers WHERE id = :id")
  void setLeftovers(long id, String[] leftovers);
}
