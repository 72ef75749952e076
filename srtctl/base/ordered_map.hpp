#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "srtctl/base/lists.hpp"

namespace srtctl {

/// A small map with text keys that keeps insertion order. Look-ups are linear.
template <class Value>
class OrderedMap {
 public:
  using Entry = std::pair<std::string, Value>;

  OrderedMap() = default;
  OrderedMap(std::initializer_list<Entry> entries) : entries_(entries) {}

  const Value* find(std::string_view key) const {
    for (const Entry& entry : entries_) {
      if (entry.first == key) return &entry.second;
    }
    return nullptr;
  }
  Value* find(std::string_view key) { return const_cast<Value*>(std::as_const(*this).find(key)); }
  bool contains(std::string_view key) const { return find(key) != nullptr; }
  Value get(std::string_view key, const Value& fallback = {}) const {
    const Value* value = find(key);
    return value ? *value : fallback;
  }

  Value& operator[](std::string_view key) {
    if (Value* value = find(key)) return *value;
    return append(std::string(key), Value{});
  }
  /// Adds a key that the caller knows to be new.
  Value& append(std::string key, Value value) { return entries_.emplace_back(std::move(key), std::move(value)).second; }
  void set_default(std::string_view key, Value value) {
    if (!contains(key)) append(std::string(key), std::move(value));
  }
  /// Copies each entry of `other` into this map, replacing the value of a key that is already there.
  void update(const OrderedMap& other) {
    for (const auto& [key, value] : other) (*this)[key] = value;
  }
  bool erase(std::string_view key) {
    return std::erase_if(entries_, [&](const Entry& entry) { return entry.first == key; }) > 0;
  }
  template <class Predicate>
  void erase_keys(const Predicate& chosen) {
    std::erase_if(entries_, [&](const Entry& entry) { return chosen(entry.first); });
  }
  template <class Predicate>
  void erase_values(const Predicate& chosen) {
    std::erase_if(entries_, [&](const Entry& entry) { return chosen(entry.second); });
  }

  std::vector<std::string> keys() const { return mapped(entries_, &Entry::first); }
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  auto begin() { return entries_.begin(); }
  auto end() { return entries_.end(); }
  bool operator==(const OrderedMap& other) const { return entries_ == other.entries_; }

 private:
  std::vector<Entry> entries_;
};

using TextMap = OrderedMap<std::string>;

}  // namespace srtctl
