package dev.tarn.iceberg.convert.resume;

import dev.tarn.contract.conversion.Method;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.rewrite.CopyJournal;
import dev.tarn.iceberg.rewrite.Receipt;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** The copies that one run of a sync takes from others, and those that it leaves to them. */
public record SyncJournal(AdoptedCopies adopted, OfferedCopies offered) implements CopyJournal {
  public SyncJournal(CowTable cow) {
    this(new AdoptedCopies(cow), new OfferedCopies(cow));
  }

  /**
   * Only a first sync copies enough to be worth it. And where Tarn may delete no file, nothing
   * would remove a copy that no run takes.
   */
  public static boolean suits(CowTable cow) {
    return cow.method() == Method.MIRROR
        && cow.table().head() == null
        && cow.trusted()
        && !cow.source().isOnTag()
        && cow.ownership().mayDeleteFiles(cow.metadata())
        && cow.io() instanceof SupportsPrefixOperations;
  }

  /**
   * Whether the run should leave its copies when it fails. Otherwise, a sync that fails each time
   * on a changing table would fill the folder with copies that are out of date.
   */
  public boolean isWorthKeeping() {
    return adopted.bytesPassedOver() < adopted.bytes() + offered.bytes() && offered.checkNote();
  }

  @Override
  public Map<String, Receipt> adopt(Set<String> keys) {
    return adopted.find(keys);
  }

  @Override
  public <T> T record(Supplier<List<Receipt>> finished, Supplier<T> copying) {
    return offered.during(finished, copying);
  }
}
