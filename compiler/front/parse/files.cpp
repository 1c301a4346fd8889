// The files that clang sees. Every look at the disk comes through here, whether for an include, a __has_include or an
// #embed, so the cache's key gets exactly the bytes that were parsed and the places where nothing was found.
#include "compiler/front/parse/unit.h"

#include <llvm/Support/Path.h>

extern "C" {
#include "base/file.h"
}

namespace front {
namespace {

namespace vfs = llvm::vfs;
using llvm::sys::fs::file_type;
using llvm::sys::fs::UniqueID;

std::string without_dots(StringRef path) {
    llvm::SmallString<256> plain(path);
    llvm::sys::path::remove_dots(plain, true);
    return plain.str().str();
}

vfs::Status status_of(StringRef path, UniqueID identity, size_t size, file_type type) {
    return {path, identity, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

// No disk has this device number.
UniqueID identity_of(StringRef path) { return {~uint64_t{0}, llvm::hash_value(without_dots(path))}; }

struct Content {
    std::error_code error;
    StringRef text; // it ends in a NUL
    UniqueID identity{0, 0};
};

class OpenFile : public vfs::File {
    std::string path;
    Content content;

  public:
    OpenFile(std::string path, Content content) : path(std::move(path)), content(content) {}
    llvm::ErrorOr<vfs::Status> status() override {
        return status_of(path, content.identity, content.text.size(), file_type::regular_file);
    }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool, bool) override {
        return llvm::MemoryBuffer::getMemBuffer(content.text, path);
    }
    std::error_code close() override { return {}; }
};

class Files : public vfs::FileSystem {
    Unit &unit;
    llvm::StringMap<Content> known;
    llvm::StringMap<Content> bundled; // by their paths without dots

    static Content in_memory(StringRef path, Bytes text) { return {{}, {text.data, text.size}, identity_of(path)}; }
    static Content failure(std::errc error) { return {std::make_error_code(error), {}}; }

    Content from_disk(const std::string &path) {
        Compilation *compilation = unit.compilation;
        Dependency seen;
        Buffer bytes = {};
        if (!dependency_observe(&seen, path.c_str(), true, &bytes)) {
            // It may be a pipe, which the cache cannot look at again.
            compilation->is_uncacheable = true;
            buffer_truncate(&bytes, 0);
            int error = file_read(path.c_str(), MAX_SOURCE_BYTES, &bytes);
            Bytes text = buffer_keep(&bytes, compilation->arena);
            return error ? failure(std::errc(error)) : in_memory(path, text);
        }
        dependency_record(&compilation->dependencies, compilation->arena, seen);
        Bytes text = buffer_keep(&bytes, compilation->arena);
        if (seen.kind == DEPENDENCY_ABSENT) return failure(std::errc::no_such_file_or_directory);
        return {{}, {text.data, text.size}, {seen.identity.device, seen.identity.inode}};
    }

    Content load(const std::string &path) {
        std::string plain = without_dots(path);
        if (StringRef(path).starts_with(LIBRARY_FOLDER) && StringRef(plain).starts_with(LIBRARY_FOLDER)) {
            const char *text = library_file(unit.compilation, plain.c_str() + strlen(LIBRARY_FOLDER));
            if (text) return in_memory(path, bytes_of(text));
        }
        auto twin = bundled.find(plain);
        if (twin != bundled.end()) return twin->second;
        bool is_virtual = StringRef(path).starts_with("/<");
        if (is_virtual || unit.request().sees_no_files) return failure(std::errc::no_such_file_or_directory);
        return from_disk(path);
    }

    const Content &find(const std::string &path) {
        auto [entry, is_new] = known.try_emplace(path);
        if (is_new) entry->second = load(path);
        return entry->second;
    }

    void add(const std::string &path, Bytes text) {
        Content content = in_memory(path, text);
        // Through a link, one path without its dots may be that of another file.
        auto [twin, is_new] = bundled.try_emplace(without_dots(path), content);
        if (!is_new && twin->second.text != content.text) content.identity = {~uint64_t{1}, llvm::hash_value(path)};
        known[path] = content;
    }

  public:
    explicit Files(Unit &unit) : unit(unit) {
        const Request &request = unit.request();
        LIST_EACH (header, request.headers) add(MEMORY_FOLDER + std::string(header->name), header->text);
        LIST_EACH (file, request.files) add(file->name, file->text);
        known[unit.main_path] = in_memory(unit.main_path, request.source.text);
    }

    // clang asks this of a file's folder. Whatever is no file passes for one, so clang goes on to open the file inside,
    // and only that is recorded.
    llvm::ErrorOr<vfs::Status> status(const llvm::Twine &name) override {
        std::string path = name.str();
        bool is_on_disk = !unit.request().sees_no_files && llvm::sys::fs::is_regular_file(path);
        bool is_file =
            (is_on_disk || known.contains(path) || bundled.contains(without_dots(path))) && !find(path).error;
        if (!is_file) return status_of(path, identity_of(path + "/<folder>"), 0, file_type::directory_file);
        return status_of(path, find(path).identity, find(path).text.size(), file_type::regular_file);
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &name) override {
        std::string path = name.str();
        const Content &content = find(path);
        if (content.error) return content.error;
        return std::make_unique<OpenFile>(path, content);
    }

    vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &) override { return {}; }
    std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override { return {}; }
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return std::string("."); }
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(Unit &unit) {
    return llvm::makeIntrusiveRefCnt<Files>(unit);
}

} // namespace front
