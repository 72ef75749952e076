#include "srtctl/job/log_lines.hpp"

#include <cctype>
#include <ranges>
#include <set>

namespace srtctl::job {
namespace {

/// SGLang raises an error for each request that its client gives up.
constexpr std::string_view kAbortedRequest = "abortreq";
const Literals kFailureCues = {"error",   "fail",     "exception", "fatal",     "panic",     "cannot",
                               "can't",   "invalid",  "no such",   "not found", "unable",    "denied",
                               "refused", "mismatch", "timed out", "exceed",    "of memory", "segmentation fault"};
/// If a line has one of these texts, the program has handled the error, whatever the line's level.
const Literals kHandledCues = {"warning: ",        "ucx  warn",  "nccl info",    "\"level\":\"warn",
                               "\"level\":\"info", "ignor",      "falling back", "fall back",
                               "retrying",         "will retry", "skipping",     "failed to import",
                               kAbortedRequest,    "disabling",  "optional",     "could not import"};
/// These texts mark an error. NCCL's WARN is among them, because NCCL has no more severe level.
const Literals kErrorCues = {"nccl warn", "ucx  error", "\"level\":\"error", "\"level\":\"fatal"};
/// A server also logs these texts while it dies or hangs, so they do not show that it works.
const Literals kIdleCues = {"http/1.",
                            "request",
                            "generation throughput: 0.0",
                            "shut",
                            "abort",
                            "terminat",
                            "exit",
                            "stop",
                            "clos",
                            "clean",
                            "kill",
                            "destroy",
                            "finished server",
                            "waiting",
                            "signal",
                            "sigquit",
                            "sigterm",
                            "cancel",
                            "dead",
                            "died",
                            "crash",
                            "dump",
                            "remov",
                            "revok",
                            "no available",
                            "watchdog"};
/// These texts mark the banners and the dumps of threads that a failure leaves behind.
const Literals kDebrisCues = {"---", "===", "%", "0x", "thread", "process", "rank", "debug", "cuda", "timeout"};
const Literals kReadyCues = {"application startup complete", "ready to roll", "server is listening"};
const Literals kCrashCues = {"hit an exception",  "encountered a fatal error", "core failed to start",
                             "workerproc failed", "died unexpectedly",         "failed to initialize executor",
                             "scheduler is dead"};
/// Native code says these just before it aborts.
const Literals kAbortCues = {
    "what():",         "fatal python error", "hw exception by gpu", "memory access fault by gpu", "aborting with error",
    "caught signal 11"};
const Literals kFatalCues = {"panicked at", ": error: argument", "unrecognized argument", ": error: the following"};
/// Programs raise these exceptions to test for something, and then handle them.
const Literals kLookups = {"keyerror", "attributeerror", "indexerror", "stopiteration"};

constexpr std::size_t kLongestLine = 4000;
constexpr int kLongestMessageInLines = 10;

bool consists_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

/// What loggers put before a message: `(Worker_TP1 pid=7) ERROR 09-02 10:11:12 [core.py:70] `, `[2026-09-02 10:11:12
/// TP1] `.
struct Prefix {
  std::string process;
  std::optional<Voice> level;
  bool has_time = false;
  std::string_view rest;

  bool is_empty() const { return process.empty() && !level && !has_time; }
};

std::optional<Voice> level_named(std::string_view word) {
  if (word.ends_with(':')) word.remove_suffix(1);
  if (is_one_of(word, {"INFO", "DEBUG", "TRACE", "info", "notice"})) return Voice::progress;
  if (is_one_of(word, {"WARNING", "WARN", "Warning", "warning", "warn"})) return Voice::remark;
  if (is_one_of(word, {"ERROR", "CRITICAL", "FATAL", "error", "crit", "emerg"})) return Voice::error;
  return std::nullopt;
}

/// glog, PyTorch and TRT-LLM write a level as one letter, which a date may follow: `W`, `E0414`.
std::optional<Voice> level_of_letter(std::string_view word) {
  if (word.empty() || !consists_of(word.substr(1), "0123456789")) return std::nullopt;
  if (word[0] == 'I') return Voice::progress;
  if (word[0] == 'W') return Voice::remark;
  return word[0] == 'E' || word[0] == 'F' ? std::optional(Voice::error) : std::nullopt;
}

void read_bracket(std::string_view inside, Prefix& prefix) {
  const std::string_view first = inside.substr(0, inside.find(' '));
  if (const auto level = level_named(first) ? level_named(first) : level_of_letter(first)) {
    prefix.level = level;
  } else if (to_lower(first).starts_with("rank")) {
    prefix.process = inside;
  } else if (starts_with_digit(inside) && contains(inside, ":")) {
    prefix.has_time = true;
    const std::size_t tags = inside.find(' ', inside.rfind(':'));
    if (tags != std::string_view::npos) prefix.process = inside.substr(tags + 1);
  }
}

/// Removes one tag, time or level from the front of the line. Returns false once only the message is left.
bool take_field(Prefix& prefix) {
  std::string_view& rest = prefix.rest;
  if (rest.starts_with('(') || rest.starts_with('[')) {
    const std::size_t end = rest.find(rest[0] == '(' ? ')' : ']');
    if (end == std::string_view::npos) return false;
    const std::string_view inside = rest.substr(1, end - 1);
    if (rest[0] == '(' && !contains(inside, "pid=")) return false;
    if (rest[0] == '(') prefix.process = inside;
    if (rest[0] == '[') read_bracket(inside, prefix);
    rest.remove_prefix(end + 1);
    if (rest.starts_with(':')) rest.remove_prefix(1);
    if (rest.starts_with(' ')) rest.remove_prefix(1);
    return true;
  }
  const std::string_view word = rest.substr(0, rest.find(' '));
  const bool is_time =
      starts_with_digit(word) && consists_of(word, "0123456789-:.,/+TZ") && !consists_of(word, "0123456789.");
  const auto level = word.size() == 5 && level_of_letter(word) ? level_of_letter(word) : level_named(word);
  // Dynamo names the function that logs: `core.run_engine_core:`.
  const bool is_source = prefix.level && prefix.has_time && word.ends_with(':') &&
                         word.find_first_of(".:") + 1 < word.size() &&
                         consists_of(word, "abcdefghijklmnopqrstuvwxyz0123456789_.:");
  if (!is_time && !level && !is_source && word != "-") return false;
  prefix.has_time = prefix.has_time || is_time;
  if (!prefix.level) prefix.level = level;
  rest = trim(rest.substr(word.size()));
  return true;
}

Prefix prefix_of(std::string_view line) {
  Prefix prefix{.rest = line};
  while (take_field(prefix)) {
  }
  // UCX pads its lines with blanks. Untrimmed, they would look like the indented source lines of a traceback.
  if (contains(prefix.rest, " UCX  ")) prefix.rest = trim(prefix.rest);
  // Python draws a border around a group of exceptions.
  if (trim(prefix.rest).starts_with("| ")) prefix.rest = trim(prefix.rest).substr(2);
  return prefix;
}

/// Whether a line that no logger wrote reports work. Such a line could also be part of an error's message. A progress
/// bar proves nothing, because other ranks redraw theirs after one rank has died.
bool tells_of_work(std::string_view message) {
  const auto words = split_blanks(message.substr(0, message.find_last_not_of(".!") + 1));
  if (words.empty() || contains(message, "%")) return false;
  return is_one_of(words.front(),
                   {"loading", "loaded", "starting", "started", "initializing", "listening", "serving"}) ||
         is_one_of(words.back(), {"loaded", "started", "ready", "done", "complete", "completed"});
}

bool is_frame(std::string_view rest) {
  return starts_with_any(rest, {"    ", "  File \"", "frame #"}) ||
         (starts_with_digit(trim(rest)) && contains(rest.substr(0, 24), " 0x")) || contains(rest, "(+0x");
}

/// Recognises `ValueError: ...` anywhere. After a traceback's frames, it accepts the name of any class.
bool names_an_exception(std::string_view rest, bool after_frames) {
  const std::string_view name = rest.substr(0, rest.find(':'));
  const auto is_of_a_name = [](char letter) { return is_name_character(letter) || letter == '.'; };
  if (name.empty() || !std::ranges::all_of(name, is_of_a_name)) return false;
  const std::string_view own_name = name.substr(name.rfind('.') + 1);
  if (own_name.ends_with("Warning")) return false;
  return contains(own_name, "Error") || own_name.ends_with("Exception") ||
         (after_frames && !own_name.empty() && std::isupper(static_cast<unsigned char>(own_name[0])));
}

/// Reads the lines in order, because a traceback's lines belong to the line that began the traceback.
class LineReader {
 public:
  void read(std::string text) {
    Prefix prefix = prefix_of(text);
    LogLine line{.message = to_lower(trim(prefix.rest))};
    if (line.message.empty()) prefix.level = Voice::frame;
    follow_traceback(line.message, prefix);
    line.process = prefix.process;
    line.voice = voice_of(line, prefix);

    if (contains_any(line.message, kReadyCues)) crashed_.clear();
    if (line.voice >= Voice::plain && contains_any(line.message, kCrashCues)) crashed_.insert(line.process);
    const bool has_crashed = crashed_.contains(line.process);
    if (has_crashed && line.voice == Voice::progress) line.voice = Voice::remark;
    line.is_final = line.voice >= Voice::plain && (has_crashed || contains_any(line.message, kAbortCues));
    follow_exception(line, prefix.level);
    line.text = std::move(text);
    lines.push_back(std::move(line));
  }

  std::vector<LogLine> lines;

 private:
  /// Most loggers tag only the first line of a traceback.
  void follow_traceback(const std::string& message, Prefix& prefix) {
    const bool was_handled = message.starts_with("during handling of the above");
    if (was_handled || message.starts_with("the above exception was the direct cause")) {
      if (was_handled && last_exception_ && contains_any(split(lines[*last_exception_].message, ':')[0], kLookups))
        lines[*last_exception_].voice = Voice::remark;
      in_traceback_ = true;
      prefix.level = Voice::frame;
    } else if (message.starts_with("exception ignored") || contains(message, "traceback (most recent call last)")) {
      if (!in_traceback_ || !prefix.is_empty()) {
        traceback_process_ = prefix.process;
        traceback_is_handled_ =
            prefix.level == Voice::remark || contains_any(message, kHandledCues) || (in_traceback_ && follows_ignored_);
      }
      follows_ignored_ = message.starts_with("exception ignored");
      in_traceback_ = true;
      if (message.starts_with("traceback")) prefix.level = Voice::frame;
    }
    if (in_traceback_ && prefix.process.empty() && !prefix.has_time) prefix.process = traceback_process_;
  }

  Voice voice_of(const LogLine& line, const Prefix& prefix) {
    if (contains_any(line.message, kErrorCues)) return Voice::error;
    if (prefix.level == Voice::frame || is_frame(prefix.rest)) return Voice::frame;
    const bool is_of_traceback = in_traceback_ && line.process == traceback_process_;
    const bool is_mild = prefix.level && prefix.level < Voice::error;
    if (names_an_exception(prefix.rest, is_of_traceback)) {
      in_traceback_ = in_traceback_ && !is_of_traceback;
      const bool is_handled =
          is_mild || (is_of_traceback && traceback_is_handled_) || contains(line.message, kAbortedRequest);
      return is_handled ? Voice::remark : Voice::exception;
    }
    if (!is_mild && (contains_any(line.message, kAbortCues) || contains_any(line.message, kFatalCues)))
      return Voice::exception;
    if (prefix.level == Voice::remark || contains_any(line.message, kHandledCues)) return Voice::remark;
    if (prefix.level == Voice::error) return Voice::error;
    if (speaks_of_failure(line)) return is_mild ? Voice::remark : Voice::plain;
    // SGLang's lines have a time and no level.
    if (!prefix.level && !prefix.has_time && !tells_of_work(line.message)) return Voice::plain;
    if (!contains_any(line.message, kIdleCues)) return Voice::progress;
    return prefix.level ? Voice::remark : Voice::plain;
  }

  void follow_exception(LogLine& line, std::optional<Voice> level) {
    if (line.voice == Voice::exception) {
      last_exception_ = lines.size();
      exception_level_ = level;
    } else if (last_exception_ && (line.voice == Voice::plain || line.voice == Voice::error)) {
      const LogLine& above = lines.back();
      line.continues = (above.voice == Voice::exception || above.continues) && level == exception_level_ &&
                       (line.process.empty() || line.process == above.process) &&
                       lines.size() - *last_exception_ <= kLongestMessageInLines;
      if (!line.continues) return;
      line.process = above.process;
      line.is_final = line.is_final || above.is_final;
    }
  }

  bool in_traceback_ = false;
  bool traceback_is_handled_ = false;
  bool follows_ignored_ = false;
  std::string traceback_process_;
  std::optional<std::size_t> last_exception_;
  std::optional<Voice> exception_level_;
  std::set<std::string> crashed_;
};

/// The lines that a failure leaves behind are not routine. They are the rest of its message, banners, and dumps of
/// threads.
bool is_routine(const LogLine& line) {
  return !line.continues && !line.is_final && !speaks_of_failure(line) && !contains_any(line.message, kIdleCues) &&
         !contains_any(line.message, kDebrisCues);
}

/// Marks the errors after which the work went on. One later line from the same process is enough to show that. Lines
/// from other processes count only if there are many, because other processes go on for a while after one has died.
/// They must count at all because most ranks log nothing themselves.
void mark_survived(std::vector<LogLine>& lines) {
  constexpr int kProgressAfterAnUntaggedLine = 3;
  constexpr int kProgressOfOthers = 50;
  constexpr int kPlainLinesAfterAnUntaggedLine = 30;
  std::set<std::string_view> working;
  std::set<std::string_view> harmless;
  int progress = 0;
  int plain = 0;
  bool becomes_ready = false;
  for (LogLine& line : lines | std::views::reverse) {
    const bool went_on = working.contains(line.process) ||
                         progress >= (line.process.empty() ? kProgressAfterAnUntaggedLine : kProgressOfOthers) ||
                         (line.process.empty() && plain >= kPlainLinesAfterAnUntaggedLine);
    line.is_of_startup = becomes_ready;
    line.was_survived = becomes_ready || (went_on && !line.is_final);
    if (line.was_survived && line.voice == Voice::error) harmless.insert(line.message);
    if (line.voice == Voice::progress) {
      working.insert(line.process);
      ++progress;
    }
    if (line.voice == Voice::plain && is_routine(line)) ++plain;
    becomes_ready = becomes_ready || (line.voice != Voice::frame && contains_any(line.message, kReadyCues));
  }
  // If one rank survived an error, the same error is harmless on the other ranks too.
  for (LogLine& line : lines) {
    if (line.voice == Voice::error && !line.is_final && harmless.contains(line.message)) line.was_survived = true;
  }
}

}  // namespace

bool speaks_of_failure(const LogLine& line) { return contains_any(line.message, kFailureCues); }

std::vector<LogLine> read_log_lines(std::string_view text) {
  LineReader reader;
  for (const std::string_view line : split_lines(text)) {
    // Progress bars redraw their line with carriage returns.
    for (const std::string_view drawn : split(line, '\r')) {
      if (!trim(drawn).empty()) reader.read(printable(drawn.substr(0, kLongestLine)));
    }
  }
  mark_survived(reader.lines);
  return std::move(reader.lines);
}

}  // namespace srtctl::job
