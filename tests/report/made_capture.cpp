#include "tests/report/made_capture.h"

#include <fmt/core.h>

#include <cmath>

namespace drawmeter::test {
namespace {

std::string as_cell(const std::string& text) {
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

MadeCapture::MadeCapture(const std::string& counters)
    : text_(
          "draw_start,draw_end,frame,batch,batch_size,renderpass,event_index,event_count,type,"
          "count,vs,tcs,tes,gs,fs,cs,ms,ts,idle_us,time_us,queue,flags,label,name,target" +
          counters + '\n') {}

MadeCapture& MadeCapture::add(uint64_t frame, const MadeRow& row) {
  uint64_t& end = ends_.try_emplace(row.queue, first_tick).first->second;
  const uint64_t start = end + std::llround(row.idle_us * ticks_per_us);
  end = start + std::llround(row.us * ticks_per_us);
  text_ +=
      fmt::format("{},{},{},{},0,{},0,{},{},{},0x0,0x0,0x0,0x0,{:#x},{:#x},0x0,0x0,", start, end,
                  frame, frame + 1, row.pass, row.events, row.type, row.count, row.fs, row.cs);
  text_ +=
      fmt::format("{:.3f},{:.3f},{},{},{},{},{}{}\n", row.idle_us, row.us, row.queue, row.flags,
                  as_cell(row.label), as_cell(row.name), as_cell(row.target), row.counters);
  return *this;
}

}  // namespace drawmeter::test
