package dev.tarn.apps;

import dev.tarn.contract.conversion.Method;

/** Converts tables by the REGISTER method under plain spark-submit. */
public final class RegisterCowTable {
  private RegisterCowTable() {}

  public static void main(String[] args) {
    ConversionApp.run(Method.REGISTER, args);
  }
}
