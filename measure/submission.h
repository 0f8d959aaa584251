// One call by which the program hands work to a queue.
#pragma once

#include <memory>
#include <vector>

#include "measure/model/execution.h"
#include "measure/record/queue.h"
#include "measure/session.h"

namespace drawmeter {

// Made before the call goes down to the driver. Unless it is committed, it leaves no trace.
class Submission {
 public:
  Submission(Session& session, Queue& queue);
  Submission(const Submission&) = delete;
  ~Submission();

  // Notes that these recordings run next. Returns the execution if it is to be measured; the caller
  // then gives it a source, or calls drop().
  Execution* add(std::vector<std::shared_ptr<const Recording>> recordings);
  // The last execution cannot be measured after all.
  void drop(Unmeasured reason);

  // The driver has accepted the work.
  void commit();

  bool has_work() const { return has_work_; }

 private:
  void number_passes(Execution& execution, uint64_t passes);
  void follow_labels(const Recording& recording);

  Session& session_;
  Queue& queue_;
  FrameControl::Frame frame_;
  std::shared_ptr<const Labels> labels_;
  std::vector<std::unique_ptr<Execution>> executions_;
  std::vector<std::pair<Unmeasured, uint64_t>> dropped_;
  std::vector<const ShaderSet*> unused_shaders_;
  bool has_work_ = false;
};

}  // namespace drawmeter
