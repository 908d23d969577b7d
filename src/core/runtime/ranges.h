#pragma once

// Algorithms on whole containers, which the standard library has only from C++20 on. They take
// pointers to members as well as functions.

#include <algorithm>
#include <functional>
#include <vector>

namespace repcompare {

template <class Item, class Test>
bool any_of(const std::vector<Item>& items, const Test& test) {
  return std::any_of(items.begin(), items.end(), std::cref(test));
}

template <class Item, class Test>
bool all_of(const std::vector<Item>& items, const Test& test) {
  return std::all_of(items.begin(), items.end(), std::cref(test));
}

template <class Item, class Test>
std::vector<Item> filtered(std::vector<Item> items, const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), std::not_fn(test)), items.end());
  return items;
}

template <class Item, class Make>
auto mapped(const std::vector<Item>& items, const Make& make) {
  std::vector<std::decay_t<std::invoke_result_t<Make, const Item&>>> results;
  results.reserve(items.size());
  for (const Item& item : items) results.push_back(std::invoke(make, item));
  return results;
}

}  // namespace repcompare
