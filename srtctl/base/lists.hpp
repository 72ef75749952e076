#pragma once

// Searches and builds lists. C++20's ranges cannot make a vector, and their searches return iterators.

#include <algorithm>
#include <functional>
#include <vector>

namespace srtctl {

template <class Range, class Value>
bool has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// The first item for which `wanted` is true, or null.
template <std::ranges::borrowed_range Range, class Predicate>
auto* find_where(Range&& range, const Predicate& wanted) {
  const auto found = std::ranges::find_if(range, wanted);
  return found == std::end(range) ? nullptr : &*found;
}

/// The first item whose `projection` equals `value`, or null.
template <std::ranges::borrowed_range Range, class Value, class Projection>
auto* find_by(Range&& range, const Value& value, const Projection& projection) {
  return find_where(range, [&](const auto& item) { return std::invoke(projection, item) == value; });
}

/// The `projection` of each item.
template <class Range, class Projection>
auto mapped(const Range& range, const Projection& projection) {
  std::vector<std::decay_t<decltype(std::invoke(projection, *std::begin(range)))>> items;
  items.reserve(std::size(range));
  for (const auto& item : range) items.push_back(std::invoke(projection, item));
  return items;
}

/// The items for which `wanted` is true.
template <class Range, class Predicate>
auto filtered(const Range& range, const Predicate& wanted) {
  std::vector<std::ranges::range_value_t<Range>> items;
  std::ranges::copy_if(range, std::back_inserter(items), wanted);
  return items;
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// Appends `item` unless the list has it already.
template <class Item, class Value>
void add_once(std::vector<Item>& items, Value&& item) {
  if (!has(items, item)) items.emplace_back(std::forward<Value>(item));
}

template <class Item>
void add_distinct(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) add_once(items, item);
}

}  // namespace srtctl
