drawmeter_module(drawmeter_record
  frame_clock.cpp frame_control.cpp frame_log.cpp queue.cpp recorder.cpp)
target_link_libraries(drawmeter_record PUBLIC drawmeter_model)
