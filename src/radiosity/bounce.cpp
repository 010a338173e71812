#include "radiosity/bounce.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <utility>

namespace mapc {
namespace {

constexpr int kMostBounces = 100;
/// Bouncing ends when the rest, extrapolated, can be wrong by no more than this share of the light.
constexpr double kConvergence = 0.002;

/// In the end each bounce is a fixed share of the one before, and the rest is a geometric series.
class Convergence {
 public:
  /// Takes the power of one more bounce, and returns whether the series can be trusted from here.
  bool add(const Eigen::Array3d& power) {
    const Eigen::Array3d ratio = (power / last_.max(1e-30)).min(0.99);
    const Eigen::Array3d earlier = std::exchange(rest_, ratio / (1 - ratio));
    last_ = power;
    sum_ += power;
    // Besides the change in the series, a tenth of it is taken to land in the wrong places.
    const Eigen::Array3d doubt = power * (0.1 * rest_ + (rest_ - earlier).abs());
    return ++bounces_ > 3 && (doubt <= kConvergence * (sum_ + power * rest_)).all();
  }

  /// All later bounces, as a multiple of the last.
  [[nodiscard]] Indirect rest() const { return Eigen::Array4d(rest_[0], rest_[1], rest_[2], 0).cast<float>(); }

 private:
  int bounces_ = 0;
  Eigen::Array3d last_ = Eigen::Array3d::Zero();
  Eigen::Array3d sum_ = Eigen::Array3d::Zero();
  Eigen::Array3d rest_ = Eigen::Array3d::Zero();
};

}  // namespace

std::vector<Indirect> bounceLight(const LitScene& scene, const Patches& patches, const Transfers& transfers,
                                  const PrimaryLight& primary, std::optional<int> bounces, Runner& runner) {
  const size_t count = patches.all().size();
  std::vector<Indirect> fresh(count + 2, Indirect::Zero());  // what each patch has yet to send
  std::vector<Indirect> received(count, Indirect::Zero());
  fresh[patches.sky()][3] = 1;
  std::vector<Indirect> total = fresh;

  if ((primary.sky > 0).any()) transfers.gather(fresh, {0, transfers.rays()}, received, runner);
  fresh[patches.sky()][3] = 0;
  for (size_t i = 0; i < count; ++i) received[i].head<3>() = primary.direct[i] + received[i][3] * primary.sky;

  std::vector<uint8_t> reflects{1};  // for props, then per receiver
  for (const Receiver& receiver : scene.receivers)
    reflects.push_back(receiver.rules->bounceStyle == 0 || receiver.rules->bounceStyle == primary.style ? 1 : 0);

  Convergence convergence;
  for (int bounce = 0; bounce < bounces.value_or(kMostBounces); ++bounce) {
    // Later bounces are faint and smooth, so each makes do with a quarter of the rays.
    const int rays = bounce <= 1 ? transfers.rays() : transfers.rays() / 4;
    if (bounce > 0) transfers.gather(fresh, {bounce * rays % transfers.rays(), rays}, received, runner);
    const auto reflect = [&](const tbb::blocked_range<size_t>& run, Eigen::Array3d power) {
      for (size_t i = run.begin(); i < run.end(); ++i) {
        const Patch& patch = patches.all()[i];
        const Rgb reflectivity = patch.reflectivity * static_cast<float>(reflects[patch.receiver + 1]);
        total[i] += fresh[i] = received[i] * Indirect(reflectivity[0], reflectivity[1], reflectivity[2], 0);
        power += fresh[i].head<3>().cast<double>() * patch.area;
      }
      return power;
    };
    const Eigen::Array3d power = tbb::parallel_deterministic_reduce(
        tbb::blocked_range<size_t>(0, count, 2048), Eigen::Array3d(0, 0, 0), reflect,
        [](const Eigen::Array3d& a, const Eigen::Array3d& b) { return (a + b).eval(); });
    if (convergence.add(power) && !bounces) break;
  }
  for (size_t i = 0; i < count && !bounces; ++i) total[i] += fresh[i] * convergence.rest();
  return total;
}

}  // namespace mapc
