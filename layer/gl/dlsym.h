// The way past our own dlsym().
#pragma once

namespace drawmeter::gl {

using Dlsym = void* (*)(void* handle, const char* name) noexcept;

// The C library's.
Dlsym libc_dlsym() noexcept;
// The one that the program would have called without us, which may be another interposer's.
Dlsym next_dlsym() noexcept;

// Who is to answer the program's look-up of a name that may be one of ours.
Dlsym route_lookup(void* handle, const char* name, const void* caller) noexcept;

}  // namespace drawmeter::gl
