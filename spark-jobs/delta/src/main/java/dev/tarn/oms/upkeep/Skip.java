package dev.tarn.oms.upkeep;

/** Why a table is left as it is. */
final class Skip extends RuntimeException {
  final String code;

  Skip(String code, String reason) {
    super(reason);
    this.code = code;
  }
}
