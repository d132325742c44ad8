// fill double states: 1 + rand(i)
#include <cmath>
template <int N> struct Vector {
    double v[N];
    __device__ double& operator()(int i) { return v[i]; }
    __device__ double operator()(int i) const { return v[i]; }
    __device__ Vector operator+(const Vector& o) const;
    __device__ static Vector zero() { return Vector(); }
};
template <int N> __device__ Vector<N> Vector<N>::operator+(const Vector<N>& o) const {
    Vector<N> r = zero();
    for (int i = 0; i < N; ++i) r(i) = v[i] + o.v[i];
    return r;
}
template <int N> __device__ Vector<N> operator*(double s, Vector<N> a) { for (double& x : a.v) x *= s; return a; }
template <class Derived> struct Integrator {
    template <class S> __device__ void step(S& y, double h) const {
        const Derived& f = static_cast<const Derived&>(*this);
        S k1 = f.slope(y), k2 = f.slope(y + h / 2 * k1), k3 = f.slope(y + h / 2 * k2), k4 = f.slope(y + h * k3);
        y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
};
struct Pendulum : public Integrator<Pendulum> {
    static constexpr double g = 9.81;
    double damping;
    __device__ explicit Pendulum(double d) : damping(d) {}
    __device__ Vector<2> slope(const Vector<2>& y) const { return {{y(1), -g * sin(y(0)) - this->damping * y(1)}}; }
};
__global__ void integrate(Vector<2>* states, int steps) {
    const Pendulum system(0.01 * threadIdx.x);
    Vector<2> y = states[threadIdx.x];
    for (int s = 0; s < steps; ++s) system.step(y, 0.05);
    states[threadIdx.x] = y;
}
int main() { Vector<2>* states; cudaMalloc(&states, 32 * sizeof(Vector<2>)); integrate<<<1, 32>>>(states, 6); }
