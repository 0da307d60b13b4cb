package dev.tarn.http;

import jakarta.servlet.http.HttpServletRequest;

/** A kind of client that may send a large body. Each kind has its own memory for them. */
public interface Senders {
  /** Whether the request's headers prove that it is from one of these. */
  boolean sent(HttpServletRequest request);

  /** The largest body that they may send. */
  int maxBytes();
}
