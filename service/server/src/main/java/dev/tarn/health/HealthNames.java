package dev.tarn.health;

import dev.tarn.contract.input.Names;
import org.springframework.core.convert.converter.Converter;
import org.springframework.stereotype.Component;

/** A health in a query, in any letter case. */
@Component
class HealthNames implements Converter<String, HealthState> {
  @Override
  public HealthState convert(String name) {
    return Names.oneOf(HealthState.values(), name);
  }
}
