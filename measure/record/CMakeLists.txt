drawmeter_module(drawmeter_record
  call_log.cpp detail_picker.cpp frame_clock.cpp frame_control.cpp frame_log.cpp queue.cpp
  recorder.cpp thread_calls.cpp upload_loop.cpp)
target_link_libraries(drawmeter_record PUBLIC drawmeter_model)
target_sources(drawmeter_record PRIVATE call_site.cpp draw_state.cpp)
target_link_libraries(drawmeter_record PRIVATE drawmeter_stack)
