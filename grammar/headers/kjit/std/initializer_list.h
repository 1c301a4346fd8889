// The language itself makes these, so every source has it.
namespace std {
template <class __T> class initializer_list {
    const __T *__first;
    size_t __count;

  public:
    using value_type = __T;
    using size_type = size_t;
    using iterator = const __T *;
    using const_iterator = const __T *;
    constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
    constexpr size_t size() const noexcept { return __count; }
    constexpr const __T *begin() const noexcept { return __first; }
    constexpr const __T *end() const noexcept { return __first + __count; }
};
}
