// Ownership and spans over spvld.h, for C++17. It needs neither exceptions nor RTTI.
//
// A call that can fail returns its object all the same. That is then false and empty, and its
// `messages()` say why. A failure passes on: a link of an input that did not open, or with an option
// that was refused, fails with those messages. So it is enough to check the last result.
//
// Options and packs can be moved. The other objects never change; their copies share them, and any
// number of threads may use them at once. `get()` gives the pointer for the functions of spvld.h.

#ifndef SPVLD_HPP
#define SPVLD_HPP

#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "spvld.h"

namespace spvld {

// Items in a row that someone else owns. It converts from any contiguous container.
template <class T> class Span {
public:
  using value_type = T;

  Span() = default;
  Span(const T *data, size_t size) : data_(data), size_(size) {}
  // Only for an argument, since the list ends with its expression.
  Span(std::initializer_list<T> items) : Span(std::data(items), items.size()) {}
  template <class Items, class = std::enable_if_t<std::is_convertible_v<
                             decltype(std::data(std::declval<const Items &>())), const T *>>>
  Span(const Items &items) : Span(std::data(items), std::size(items)) {}

  const T *data() const { return data_; }
  size_t size() const { return size_; }
  size_t size_bytes() const { return size_ * sizeof(T); }
  bool empty() const { return size_ == 0; }
  const T *begin() const { return data_; }
  const T *end() const { return data_ + size_; }
  const T &operator[](size_t index) const { return data_[index]; }

private:
  const T *data_ = nullptr;
  size_t size_ = 0;
};

// How the call that made an object ended.
class Outcome {
public:
  explicit operator bool() const { return status_ == SPVLD_OK; }
  spvld_status status() const { return status_; }
  // Its errors and warnings, as lines to print. Never null.
  const char *messages() const { return spvld_diagnostics_text(said_.get()); }
  std::vector<const spvld_diagnostic *> diagnostics() const {
    return all(spvld_diagnostics_get, said_.get());
  }

protected:
  // Takes over the failure of `other`, unless it has one already.
  void needs(const Outcome &other) {
    if (*this && !other) *this = other;
  }

  // Calls a function of spvld.h, unless something has failed before.
  template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    if (!*this) return;
    spvld_diagnostics *said;
    status_ = function(arguments..., &said);
    if (said) said_.reset(said, spvld_diagnostics_free);
  }

  template <class Item, class List>
  static std::vector<const Item *> all(const Item *(*get)(const List *, size_t), const List *list) {
    std::vector<const Item *> items;
    while (const Item *item = get(list, items.size())) items.push_back(item);
    return items;
  }

private:
  spvld_status status_ = SPVLD_OK;
  std::shared_ptr<const spvld_diagnostics> said_;
};

// An object of spvld.h that never changes.
template <class T> class Shared : public Outcome {
public:
  const T *get() const { return object_.get(); }

protected:
  template <class Function, class... Arguments>
  void make(void (*release)(T *), Function function, Arguments... arguments) {
    T *object = nullptr;
    call(function, arguments..., &object);
    if (object) object_.reset(object, release);
  }

  std::shared_ptr<const T> object_;
};

class Input : public Shared<spvld_input> {
public:
  Input(const std::string &name, const void *bytes, size_t size) {
    make(spvld_input_free, spvld_input_open, name.c_str(), bytes, size);
  }
  // Copies a contiguous container of words, bytes or characters.
  template <class Items, class = typename Items::value_type>
  Input(const std::string &name, const Items &items)
      : Input(name, items.data(), items.size() * sizeof(typename Items::value_type)) {}

  // See spvld_input_open_borrowed for how long the bytes must stay.
  static Input borrowed(const std::string &name, const void *bytes, size_t size) {
    Input input;
    input.make(spvld_input_free, spvld_input_open_borrowed, name.c_str(), bytes, size);
    return input;
  }

private:
  Input() = default;
};

class Options : public Outcome {
public:
  // See spvld_options_set for the names.
  Options &set(const char *name, const char *value = nullptr) {
    call(spvld_options_set, object_.get(), name, value);
    return *this;
  }
  Options &set(const char *name, const std::string &value) { return set(name, value.c_str()); }
  Options &add_spec_info(const spvld_spec_info *info) {
    call(spvld_options_add_spec_info, object_.get(), info);
    return *this;
  }
  Options &enable_cache() {
    spvld_options_enable_cache(object_.get());
    return *this;
  }
  const spvld_options *get() const { return object_.get(); }

private:
  std::unique_ptr<spvld_options, void (*)(spvld_options *)> object_{spvld_options_new(), spvld_options_free};
};

// An object that is made of inputs and options.
template <class T> class Linked : public Shared<T> {
protected:
  template <class Function>
  void link(void (*release)(T *), Function function, Span<Input> inputs, const Options &options) {
    std::vector<const spvld_input *> pointers;
    for (const Input &input : inputs) {
      this->needs(input);
      pointers.push_back(input.get());
    }
    this->needs(options);
    this->make(release, function, pointers.data(), pointers.size(), options.get());
  }
};

class Module : public Linked<spvld_module> {
public:
  Span<uint32_t> words() const { return {spvld_module_words(get()), spvld_module_word_count(get())}; }
  std::vector<const spvld_entry_point *> entry_points() const { return all(spvld_module_entry_point, get()); }
  // Null without the option "reflect".
  const spvld_reflection *reflection() const { return spvld_module_reflection(get()); }
  Span<uint32_t> affecting_constants() const {
    size_t count;
    const uint32_t *ids = spvld_module_affecting_constants(get(), &count);
    return {ids, count};
  }

private:
  friend Module link(Span<Input>, const Options &);
  friend class Modules;
  friend class Prepared;
  Module() {}
};

class Modules : public Linked<spvld_modules> {
public:
  size_t size() const { return spvld_modules_count(get()); }
  // It keeps the list alive.
  Module operator[](size_t index) const {
    Module module;
    module.needs(*this);
    module.object_ = {object_, spvld_modules_get(get(), index)};
    return module;
  }
  // That of them all. Null without the option "reflect".
  const spvld_reflection *reflection() const { return spvld_modules_reflection(get()); }

private:
  friend Modules split(Span<Input>, const Options &);
  friend class Prepared;
  Modules() {}
};

class Prepared : public Linked<spvld_prepared> {
public:
  // Each is "NAME=VALUE" or "ID=VALUE".
  Module specialise(Span<std::string> specs) const {
    return derive<Module>(spvld_module_free, spvld_specialise, c_strings(specs).data(), specs.size());
  }
  Modules split(Span<std::string> specs) const {
    return derive<Modules>(spvld_modules_free, spvld_prepared_split, c_strings(specs).data(), specs.size());
  }
  // The same, with ids and raw bytes.
  Module specialise_info(const spvld_spec_info *info) const {
    return derive<Module>(spvld_module_free, spvld_specialise_info, info);
  }
  Modules split_info(const spvld_spec_info *info) const {
    return derive<Modules>(spvld_modules_free, spvld_prepared_split_info, info);
  }

private:
  friend Prepared prepare(Span<Input>, const Options &);
  Prepared() {}

  static std::vector<const char *> c_strings(Span<std::string> texts) {
    std::vector<const char *> pointers;
    for (const std::string &text : texts) pointers.push_back(text.c_str());
    return pointers;
  }

  template <class Result, class Release, class Function, class... Arguments>
  Result derive(Release release, Function function, Arguments... arguments) const {
    Result result;
    result.needs(*this);
    result.make(release, function, get(), arguments...);
    return result;
  }
};

class Blob : public Shared<spvld_blob> {
public:
  Span<char> bytes() const { return {static_cast<const char *>(spvld_blob_data(get())), spvld_blob_size(get())}; }
  std::string_view text() const { return {bytes().data(), bytes().size()}; }

private:
  friend Blob disassemble(Span<uint32_t>, const std::string &);
  friend class Pack;
  Blob() {}
};

class Pack : public Outcome {
public:
  Pack &add(const Input &input) {
    needs(input);
    call(spvld_pack_add, object_.get(), input.get());
    return *this;
  }
  Pack &add_members(const Input &input) {
    needs(input);
    call(spvld_pack_add_members, object_.get(), input.get());
    return *this;
  }
  // See spvld_pack_embed for the target.
  Pack &embed(const char *target, const Module &module) {
    needs(module);
    call(spvld_pack_embed, object_.get(), target, module.get());
    return *this;
  }
  Blob finish() const {
    Blob library;
    library.needs(*this);
    library.make(spvld_blob_free, spvld_pack_finish, object_.get());
    return library;
  }

private:
  std::unique_ptr<spvld_pack, void (*)(spvld_pack *)> object_{spvld_pack_new(), spvld_pack_free};
};

// Copies of an input's modules and blobs.
class Parts : public Shared<spvld_parts> {
public:
  explicit Parts(const Input &input) : Parts(input, spvld_input_parts) {}
  static Parts dxil(const Input &input) { return Parts(input, spvld_input_dxil_parts); }

  size_t size() const { return items_.size(); }
  const spvld_part *operator[](size_t index) const { return items_[index]; }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

private:
  Parts(const Input &input, decltype(spvld_input_parts) *copy) {
    needs(input);
    make(spvld_parts_free, copy, input.get());
    items_ = all(spvld_parts_get, get());
  }

  std::vector<const spvld_part *> items_;
};

inline Module link(Span<Input> inputs, const Options &options = Options()) {
  Module module;
  module.link(spvld_module_free, spvld_link, inputs, options);
  return module;
}

inline Modules split(Span<Input> inputs, const Options &options = Options()) {
  Modules modules;
  modules.link(spvld_modules_free, spvld_split, inputs, options);
  return modules;
}

inline Prepared prepare(Span<Input> inputs, const Options &options = Options()) {
  Prepared prepared;
  prepared.link(spvld_prepared_free, spvld_prepare, inputs, options);
  return prepared;
}

inline Blob disassemble(Span<uint32_t> words, const std::string &name = "the module") {
  Blob text;
  text.make(spvld_blob_free, spvld_disassemble, name.c_str(), words.data(), words.size());
  return text;
}

// Whether a file is valid, as `spvld validate` finds.
class Validation : public Outcome {
public:
  explicit Validation(Span<uint32_t> words, const Options &options = Options(),
                      const std::string &name = "the module") {
    needs(options);
    call(spvld_validate, name.c_str(), words.data(), words.size_bytes(), options.get());
  }
};

} // namespace spvld

#endif
