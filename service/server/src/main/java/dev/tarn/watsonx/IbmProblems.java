package dev.tarn.watsonx;

import dev.tarn.api.ProblemDialect;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** IBM's clients read errors[0].message, or message and message_code, and only as plain JSON. */
@Component
class IbmProblems implements ProblemDialect {
  @Override
  public boolean speaksOn(String path) {
    return path.startsWith("/lakehouse/");
  }

  @Override
  public void reword(ObjectNode problem) {
    String detail = problem.path("detail").asString();
    String code = problem.path("code").asString();
    problem.put("message", detail).put("message_code", code);
    problem.withArrayProperty("errors").insertObject(0).put("code", code).put("message", detail);
  }
}
