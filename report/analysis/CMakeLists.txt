drawmeter_module(drawmeter_report_analysis
  analysis.cpp busy_time.cpp frame_stats.cpp gate.cpp notes.cpp phases.cpp comparison.cpp draws.cpp findings.cpp frames.cpp grouper.cpp groups.cpp
  kept_frames.cpp matching.cpp nesting.cpp passes.cpp site.cpp statistics.cpp)
target_link_libraries(drawmeter_report_analysis PUBLIC drawmeter_report_read
  PRIVATE fmt::fmt-header-only xxhash_inline)
