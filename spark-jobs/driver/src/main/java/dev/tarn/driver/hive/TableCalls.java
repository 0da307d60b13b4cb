package dev.tarn.driver.hive;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;

/**
 * The Thrift calls of one connection. Hive 2.3's client fetches tables by two calls that a
 * metastore of 4.0.1 or later lacks, and one before 2.3 lacks their successors.
 */
final class TableCalls extends ThriftHiveMetastore.Client {
  /** Hive 3 and later say this of an insert-only transactional table. */
  private static final String UNSUPPORTED_TABLE = "does not appear to support insert-only tables";

  private boolean hasOldCalls = true;

  TableCalls(ThriftHiveMetastore.Client plain) {
    super(plain.getInputProtocol(), plain.getOutputProtocol());
  }

  @Override
  public Table get_table(String database, String name) throws TException {
    if (hasOldCalls) {
      try {
        return super.get_table(database, name);
      } catch (TApplicationException e) {
        giveUpOldCalls(e);
      }
    }
    return get_table_req(new GetTableRequest(database, name)).getTable();
  }

  /**
   * Leaves out insert-only tables, for each of which the metastore refuses the whole request. They
   * are Hive's own, and so neither Iceberg's nor Delta's.
   */
  @Override
  public List<Table> get_table_objects_by_name(String database, List<String> names)
      throws TException {
    try {
      return fetch(database, names);
    } catch (MetaException e) {
      if (!String.valueOf(e.getMessage()).contains(UNSUPPORTED_TABLE)) {
        throw e;
      }
      List<Table> tables = new ArrayList<>();
      if (names.size() > 1) {
        int half = names.size() / 2;
        tables.addAll(get_table_objects_by_name(database, names.subList(0, half)));
        tables.addAll(get_table_objects_by_name(database, names.subList(half, names.size())));
      }
      return tables;
    }
  }

  private List<Table> fetch(String database, List<String> names) throws TException {
    if (hasOldCalls) {
      try {
        return super.get_table_objects_by_name(database, names);
      } catch (TApplicationException e) {
        giveUpOldCalls(e);
      }
    }
    GetTablesRequest request = new GetTablesRequest(database);
    request.setTblNames(names);
    return get_table_objects_by_name_req(request).getTables();
  }

  private void giveUpOldCalls(TApplicationException answer) throws TApplicationException {
    if (answer.getType() != TApplicationException.UNKNOWN_METHOD) {
      throw answer;
    }
    hasOldCalls = false;
  }
}
