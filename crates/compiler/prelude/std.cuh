// The parts of the C++ library that device code uses. All the C functions are in `std` too.

namespace std {

template <class T, T given> struct integral_constant {
  static constexpr T value = given;
  constexpr operator T() const { return given; }
};
template <bool holds> using bool_constant = integral_constant<bool, holds>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
using nullptr_t = decltype(nullptr);

template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <bool holds, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;
template <bool holds, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool holds, class A, class B> using conditional_t = typename conditional<holds, A, B>::type;
template <class T> T&& declval();
template <class A, class B> struct common_type { using type = decltype(true ? A() : B()); };
template <class A, class B> using common_type_t = typename common_type<A, B>::type;

#define EACH_REMOVAL(name, pattern)                                \
  template <class T> struct name { using type = T; };              \
  template <class T> struct name<pattern> { using type = T; };     \
  template <class T> using name##_t = typename name<T>::type;
EACH_REMOVAL(remove_const, const T)
EACH_REMOVAL(remove_volatile, volatile T)
EACH_REMOVAL(remove_pointer, T*)
EACH_REMOVAL(remove_reference, T&)
template <class T> using remove_cv_t = remove_const_t<remove_volatile_t<T>>;
template <class T> struct remove_cv { using type = remove_cv_t<T>; };
template <class T> using decay_t = remove_cv_t<remove_reference_t<T>>;
template <class T> struct decay { using type = decay_t<T>; };

template <class T> struct numeric_limits {
  static constexpr bool is_specialized = false, is_integer = false, is_signed = false;
};
#define EACH_LIMITS(T, whole, lowest_, min_, max_, epsilon_)                                                  \
  template <> struct numeric_limits<T> {                                                                      \
    static constexpr bool is_specialized = true, is_integer = whole, is_signed = lowest_ < 0, has_infinity = !whole; \
    static constexpr T lowest() { return lowest_; }                                                           \
    static constexpr T min() { return min_; }                                                                 \
    static constexpr T max() { return max_; }                                                                 \
    static constexpr T epsilon() { return epsilon_; }                                                         \
    static constexpr T infinity() { return whole ? 0 : INFINITY; }                                            \
    static constexpr T quiet_NaN() { return whole ? 0 : NAN; }                                                \
  };
EACH_LIMITS(bool, true, 0, 0, 1, 0)
EACH_LIMITS(char, true, -128, -128, 127, 0)
EACH_LIMITS(unsigned char, true, 0, 0, 255, 0)
EACH_LIMITS(short, true, -32768, -32768, 32767, 0)
EACH_LIMITS(unsigned short, true, 0, 0, 65535, 0)
EACH_LIMITS(int, true, INT_MIN, INT_MIN, INT_MAX, 0)
EACH_LIMITS(unsigned, true, 0, 0, UINT_MAX, 0)
EACH_LIMITS(long, true, LONG_MIN, LONG_MIN, LONG_MAX, 0)
EACH_LIMITS(unsigned long, true, 0, 0, ULONG_MAX, 0)
EACH_LIMITS(float, false, -FLT_MAX, FLT_MIN, FLT_MAX, FLT_EPSILON)
EACH_LIMITS(double, false, -DBL_MAX, DBL_MIN, DBL_MAX, DBL_EPSILON)

#define EACH_TRAIT(name, holds)                            \
  template <class T> constexpr bool name##_v = holds;      \
  template <class T> struct name : bool_constant<name##_v<T>> {};
EACH_TRAIT(is_arithmetic, numeric_limits<remove_cv_t<T>>::is_specialized)
EACH_TRAIT(is_integral, numeric_limits<remove_cv_t<T>>::is_integer)
EACH_TRAIT(is_signed, numeric_limits<remove_cv_t<T>>::is_signed)
EACH_TRAIT(is_unsigned, is_integral_v<T> && !is_signed_v<T>)
EACH_TRAIT(is_floating_point, is_arithmetic_v<T> && !is_integral_v<T>)
EACH_TRAIT(is_pointer, (!is_same_v<T, remove_pointer_t<T>>))

template <class T> T min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> T max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> T clamp(const T& x, const T& low, const T& high) { return x < low ? low : high < x ? high : x; }
template <class T> void swap(T& a, T& b) {
  T kept = a;
  a = b;
  b = kept;
}
template <class T> T&& move(T& x) { return (T&&)x; }
template <class T> T&& forward(remove_reference_t<T>& x) { return (T&&)x; }

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A first, B second) { return {first, second}; }

template <class T, size_t N> struct array {
  T elements[N];
  T& operator[](size_t i) { return elements[i]; }
  const T& operator[](size_t i) const { return elements[i]; }
  T* data() { return elements; }
  const T* data() const { return elements; }
  T* begin() { return elements; }
  const T* begin() const { return elements; }
  const T* end() const { return elements + N; }
  static constexpr size_t size() { return N; }
};

// Only its length is kept, for the launches that are sized by it.
template <class T> struct vector {
  size_t length;
  template <class V = T> vector(size_t length, const V& value = V()) : length(length) {}
  size_t size() const { return length; }
};

}

namespace cuda { namespace std = ::std; }

namespace thrust {
template <class T> using host_vector = std::vector<T>;
template <class T> struct device_vector {
  T* start;
  size_t length;
  template <class V = T> device_vector(size_t length, const V& value = V()) : start((T*)__allocate(length * sizeof(T))), length(length) {}
  device_vector(const host_vector<T>& host) : device_vector(host.size()) {}
  size_t size() const { return length; }
  T* data() const { return start; }
};
template <class T> T* raw_pointer_cast(T* pointer) { return pointer; }
using std::swap;
using std::min;
using std::max;
using std::pair;
using std::make_pair;
}
void* __allocate(size_t bytes);
