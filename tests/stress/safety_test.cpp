// We touch nothing that is not ours.
#include <sys/stat.h>

#include "tests/stress/subject.h"

namespace drawmeter::test {
namespace {

constexpr uid_t nobody = 65534;

Words tree_of(const std::string& folder) {
  Words paths = split(output_of({{"find", "-mindepth", "1", "-printf", "%P\n"}, {}, folder}), '\n');
  std::sort(paths.begin(), paths.end());
  return paths;
}

TEST(Safety, NothingHappensInASetUidProgram) {
  if (geteuid() != 0) skip("only root can give a program to another user");
  if (is_sanitized()) skip("a sanitizer does not run in a set-uid program");
  // The folder is closed to all but that user, and so is the program in it.
  const TempFolder folder;
  output_of({{"cp", SELF_LOADING, GL_LIBRARY, LAYER_LIBRARY, folder.path()}});
  output_of({{"chown", "-R", std::to_string(nobody), folder.path()}});
  const auto copy_of = [&](const std::string& path) { return folder / split(path, '/').back(); };
  const Words copies = tree_of(folder.path());
  const Command command{{copy_of(SELF_LOADING), copy_of(GL_LIBRARY), copy_of(LAYER_LIBRARY)},
                        {{"DRAWMETER", "help,file=capture.csv,control=fifo,shaders=saved"},
                         {"MESA_SHADER_CACHE_DISABLE", "true"}},
                        folder.path()};

  ASSERT_EQ(chmod(command.arguments[0].c_str(), S_ISUID | S_IRWXU), 0);
  const Outcome privileged = run(command);
  if (contains(privileged.out, "ordinary")) skip("the set-uid bit has no effect here");
  EXPECT_EQ(privileged.out, "privileged\ngl cleared\nvulkan passed on\n") << privileged.err;
  EXPECT_THAT(privileged.err, Not(HasSubstr("drawmeter")));
  EXPECT_EQ(tree_of(folder.path()), copies);

  ASSERT_EQ(chmod(command.arguments[0].c_str(), S_IRWXU), 0);
  EXPECT_EQ(run(command).out, "ordinary\ngl cleared\nvulkan hooked\n");
  EXPECT_THAT(tree_of(folder.path()), IsSupersetOf({"capture.csv", "fifo", "saved"}));
}

VulkanRun draw_a_frame(const Api& api, const std::string& options, const std::string& name = "") {
  Subject subject(api, options, {.name = name});
  subject.order("labels", 2, 12);
  return subject.finish();
}

TEST_P(Stress, NamesSteerNoPath) {
  for (const auto& [given, safe] : {std::pair{"../../escape", "escape"}, {"..", "program"}}) {
    const TempFolder folder;
    const std::string inner = folder / "a/b";
    output_of({{"mkdir", "-p", inner}});
    const Message options = Message() << "start=0,file=" << inner << "/%n.csv,control=" << inner
                                      << "/%n.fifo,shaders=" << inner << "/%n";
    const VulkanRun run = draw_a_frame(GetParam(), options.GetString(), given);
    const std::string stem = std::string("a/b/") + safe;
    const auto shader = MatchesRegex(stem + "/0x[0-9a-f]+\\.(spv|glsl)");
    EXPECT_THAT(tree_of(folder.path()),
                ElementsAre("a", "a/b", stem, stem + ".csv", stem + ".csv.calls",
                            stem + ".csv.json", stem + ".fifo", shader, shader));
    EXPECT_THAT(tree_of(run.folder->path()), IsEmpty());
    const Row row = read_capture(folder / (stem + ".csv")).event_rows().at(0);
    EXPECT_EQ(row.name + " " + row.label, "../../escape ../../escape > ../../escape");
  }
}

// A file that links lead to, and that must stay as it is.
class Bait {
 public:
  Bait() { write_file(folder_ / "bait", "untouched"); }
  ~Bait() {
    EXPECT_EQ(read_file(folder_ / "bait"), "untouched");
    EXPECT_THAT(names_in(folder_.path()), ElementsAre("bait"));
  }

  void plant(const std::string& link, const char* target = "bait") const {
    ASSERT_EQ(symlink((folder_ / target).c_str(), link.c_str()), 0) << link;
  }

 private:
  TempFolder folder_;
};

TEST_P(Stress, ANameCannotPickALink) {
  const Bait bait;
  const TempFolder folder;
  bait.plant(folder / "game.csv");
  bait.plant(folder / "game", ".");
  for (const std::string& options : {"file=" + folder / "%n.csv", "shaders=" + folder / "%n/all"}) {
    EXPECT_THAT(draw_a_frame(GetParam(), options, "game").messages,
                ElementsAre(AllOf(HasSubstr("is a link"), HasSubstr("measuring is off"))));
  }
}

TEST_P(Stress, PlantedLinksAreNotFollowed) {
  const std::string options = "file=capture.csv,shaders=.";
  const Words names = names_in(draw_a_frame(GetParam(), options).folder->path());
  ASSERT_THAT(names, SizeIs(5));

  const Bait bait;
  Subject subject(GetParam(), options);
  for (const std::string& name : names) {
    if (name == "capture.csv") continue;
    bait.plant(subject.path(name));
    if (name == "capture.csv.calls") continue;  // It has no draft.
    bait.plant(subject.path(name + "." + std::to_string(subject.process().pid()) + ".tmp"));
  }
  subject.order("frames", 1);
  const VulkanRun run = subject.finish();
  EXPECT_EQ(read_capture(run.path("capture.csv")).events(), subject.draws());
  EXPECT_EQ(split(output_of({{"find", "-type", "f"}, {}, run.folder->path()}), '\n').size(), 5);
  EXPECT_EQ(names_in(run.folder->path()), names);
}

TEST_P(Stress, ASecondWriterFollowsNoLink) {
  const Bait bait;
  Subject first(GetParam(), "file=capture.csv");
  first.order("frames", 1);
  first.wait_for_frame(0);
  Subject second(GetParam(), "file=" + first.path("capture.csv"));
  bait.plant(first.path("capture." + std::to_string(second.process().pid()) + ".csv"));
  second.order("frames", 1);
  EXPECT_THAT(second.finish().err, HasSubstr("measuring is off"));
}

TEST_P(Stress, AFifoBehindALinkIsRefused) {
  const TempFolder folder;
  ASSERT_EQ(mkfifo((folder / "fifo").c_str(), 0600), 0);
  ASSERT_EQ(symlink("fifo", (folder / "link").c_str()), 0);
  EXPECT_THAT(draw_a_frame(GetParam(), "control=" + folder / "link").messages,
              ElementsAre(HasSubstr("not a FIFO of yours")));
}

TEST_P(Stress, DescriptorsThatTheProgramTakesAreLeftAlone) {
  if (contains(GetParam().scene_words, "glx")) skip("the program would lose its display");
  Subject subject(GetParam(), "rt,file=capture.csv,control=fifo,start=0");
  write_file(subject.path("own"), "0\n");
  subject.order("frames", 1);
  subject.process().wait_until("the collector was idle", [&] {
    return exists(subject.path("capture.csv.json")) &&
           !read_metadata(subject.path("capture.csv")).queues.empty();
  });
  subject.order("take_descriptors");
  subject.order("frames", 5);
  const VulkanRun run = subject.finish();
  EXPECT_EQ(read_file(run.path("own")), "0\n");
  EXPECT_THAT(run.out, HasSubstr("disturbed 0"));
  EXPECT_THAT(lines_with(run.err, "the program closed"), SizeIs(2));
  EXPECT_EQ(3 * Summary(run).rows + Summary(run).unmeasured, subject.draws());
}

}  // namespace
}  // namespace drawmeter::test
