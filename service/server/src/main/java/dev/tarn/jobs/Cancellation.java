package dev.tarn.jobs;

import dev.tarn.security.Caller;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Cancels jobs. The replica that launched a job's driver kills it; a remote one is told to stop.
 */
@Service
public class Cancellation {
  private final Transitions transitions;
  private final JobReader jobs;

  Cancellation(Transitions transitions, JobReader jobs) {
    this.transitions = transitions;
    this.jobs = jobs;
  }

  /** Returns the job, unchanged if it had ended already. */
  @Transactional
  public Job cancel(UUID id, Caller caller) {
    jobs.requireReach(id, caller, "cancel");
    if (transitions.lock(id).filter(state -> !state.ended()).isPresent()) {
      transitions.cancel(id, caller.name());
    }
    return jobs.get(id);
  }
}
