package dev.tarn.api;

import tools.jackson.databind.node.ObjectNode;

/** Lets routes that follow another product's API word their errors as its clients expect. */
public interface ProblemDialect {
  boolean speaksOn(String path);

  /** Changes a problem, which is then sent as plain JSON. */
  void reword(ObjectNode problem);
}
