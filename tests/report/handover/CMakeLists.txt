# handover_test(NAME SCRIPT LABEL)
function(handover_test name script label)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}"
                                $<TARGET_FILE:drawmeter>)
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

handover_test(Handover.OtherToolsReadOurFormats formats_test.py handover)
handover_test(Handover.PerfettoReadsOurTrace perfetto_test.py handover)
handover_test(Handover.TheDiffPageWorksInABrowser diff_page_test.py browser)
