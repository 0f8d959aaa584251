# Read by CTest once it has discovered the tests. These record three million draws each.
set_tests_properties(
  MockCapacity.ALargeBufferHoldsThreeFramesOfAMillionDraws
  MockCapacity.TheDefaultCountsWhatItDropsAndNamesTheOption
  PROPERTIES LABELS slow)
