drawmeter_module(drawmeter_report_live
  dashboard.cpp frame_graph.cpp group_list.cpp recent_frames.cpp tail.cpp watch.cpp)
target_link_libraries(drawmeter_report_live PUBLIC drawmeter_report
  PRIVATE drawmeter_standalone fmt::fmt-header-only)
