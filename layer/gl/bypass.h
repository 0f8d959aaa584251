// A library that is preloaded ahead of ours may call the driver directly, as MangoHud does. We then
// see no context, and say so when the program ends.
#pragma once

namespace drawmeter::gl {

// A call of the window system has reached us.
void note_not_bypassed();

}  // namespace drawmeter::gl
