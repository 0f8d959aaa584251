// The scene `orders`, for either API: it does what the lines of its input say, and after each
// prints "done ORDERS DRAWS", the totals so far.
//
//   frames N         N frames of three draws
//   rounds N         N times, a new device or context that draws one frame
//   labels N BYTES   a frame that opens N labels of that length, and closes none
//   take_descriptors closes all but the first three, and puts the file `own` in their places
//   exit_drawing     a second thread draws, and calls exit() without waiting for that
//   exit_aside       the same, but the main thread has drawn
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>

namespace scenes {

inline constexpr int draws_per_frame = 3;
// Labels and the names of objects begin so.
inline constexpr char path_like_name[] = "../../escape";

class TakenDescriptors {
 public:
  void take() {
    for (int file = first; file < 4096; ++file) {
      if (close(file) == 0) end_ = file + 1;
    }
    open("own", O_RDWR);
    for (int file = first + 1; file < end_; ++file) dup2(first, file);
  }

  // Whether they are all still open, and nobody has read or written through them.
  ~TakenDescriptors() {
    int disturbed = 0;
    for (int file = first; file < end_; ++file) disturbed += lseek(file, 0, SEEK_CUR) != 0;
    if (end_ > 0) std::printf("disturbed %d\n", disturbed);
  }

 private:
  static constexpr int first = STDERR_FILENO + 1;
  int end_ = 0;
};

// A Painter has a device or context of its own, and these:
//   draw(labels, text)  opens the labels, and hands the draws of a frame to the GPU
//   end_frame()
//   release(), acquire()  around a move to another thread
template <class Painter>
class Orders {
 public:
  void run_all() {
    char line[80];
    while (std::fgets(line, sizeof line, stdin)) {
      char verb[sizeof line] = {};
      size_t count = 0;
      size_t bytes = 0;
      std::sscanf(line, "%s %zu %zu", verb, &count, &bytes);
      run(verb, count, bytes);
      confirm();
    }
  }

 private:
  void run(const std::string& verb, size_t count, size_t bytes) {
    for (size_t i = 0; verb == "rounds" && i < count; ++i) {
      painter_.reset();
      frame();
    }
    for (size_t i = 0; verb == "frames" && i < count; ++i) frame();
    if (verb == "labels") frame(count, std::string(path_like_name).append(bytes, 'x').erase(bytes));
    if (verb == "take_descriptors") taken_.take();
    if (verb.starts_with("exit")) exit_from_thread(verb == "exit_drawing");
  }

  void draw(size_t labels = 0, const std::string& text = {}) {
    if (!painter_) painter_ = std::make_unique<Painter>();
    painter_->draw(labels, text.c_str());
    draws_ += draws_per_frame;
  }

  void frame(size_t labels = 0, const std::string& text = {}) {
    draw(labels, text);
    painter_->end_frame();
  }

  void exit_from_thread(bool draws_there) {
    draws_there ? painter_->release() : draw();
    std::thread([&] {
      if (draws_there) {
        painter_->acquire();
        draw();
      }
      confirm();
      std::exit(0);
    }).join();
  }

  void confirm() {
    std::printf("done %zu %zu\n", ++orders_, draws_);
    std::fflush(stdout);
  }

  TakenDescriptors taken_;
  std::unique_ptr<Painter> painter_;
  size_t orders_ = 0;
  size_t draws_ = 0;
};

}  // namespace scenes
