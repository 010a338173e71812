// The lights' shares are the very amounts that the bake adds for them, and each later step's share is what it changed.
// So they add up to what mapc would store, and whatever else the map holds stays unexplained.

#include "radiosity/light_account.h"

#include <algorithm>
#include <set>
#include <utility>

#include "radiosity/bake_watcher.h"
#include "radiosity/finishing.h"
#include "radiosity/light_sources.h"
#include "radiosity/lightmap_encoding.h"
#include "radiosity/surface_lights.h"

namespace mapc {
namespace {

/// A step that changes a luxel by less than this share of it has only summed in another order.
constexpr float kNoise = 1e-5F;

Vec3 nearestOn(const Winding& polygon, const Vec3& point) {
  const Vec3 normal = areaVector(polygon).normalized();
  Vec3 nearest = polygon.front();
  bool isOver = normal.squaredNorm() > 0;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 edge = polygon[(i + 1) % polygon.size()] - polygon[i];
    isOver &= edge.cross(point - polygon[i]).dot(normal) >= 0;
    const double along = edge.dot(point - polygon[i]) / std::max(edge.squaredNorm(), 1e-12);
    const Vec3 onEdge = polygon[i] + std::clamp(along, 0.0, 1.0) * edge;
    if ((onEdge - point).squaredNorm() < (nearest - point).squaredNorm()) nearest = onEdge;
  }
  return isOver ? Vec3(point - normal * normal.dot(point - polygon.front())) : nearest;
}

/// The receiver that is nearest, or -1, and its nearest point. One that turns its back counts as farther.
std::pair<int, Vec3> nearestReceiver(const LitScene& scene, const Vec3& point) {
  std::pair<int, Vec3> found{-1, point};
  double least = std::numeric_limits<double>::infinity();
  for (int index = 0; index < countOf(scene.receivers); ++index) {
    const Receiver& receiver = scene.receivers[index];
    if (receiver.isBack || !receiver.rules->keepsLightmap || receiver.bounds.exteriorDistance(point) >= least) continue;
    const auto weigh = [&](const Winding& polygon) {
      const Vec3 nearest = nearestOn(polygon, point);
      const double distance = (point - nearest).norm();
      const double cost = areaVector(polygon).dot(point - nearest) < 0 ? 2 * distance : distance;
      if (cost < least) std::tie(least, found) = std::pair(cost, std::pair(index, nearest));
    };
    if (receiver.terrain == nullptr && receiver.winding.size() >= 3) weigh(receiver.winding);
    for (int i = 0; receiver.terrain != nullptr && i < countOf(receiver.terrain->mesh.triangles()); ++i)
      weigh(receiver.terrain->mesh.windingOf(i));
  }
  return found;
}

int nearestLuxel(const Receiver& receiver, const Vec3f& point) {
  if (receiver.terrain == nullptr) {
    const Vec2f place = receiver.toLuxels(point);
    const auto whole = [](float at, int count) {
      return static_cast<int>(std::fmin(std::fmax(std::round(at), 0), count - 1));
    };
    return whole(place.y(), receiver.height) * receiver.width + whole(place.x(), receiver.width);
  }
  const auto distance = [&](int luxel) {
    return (receiver.terrain->at(receiver.placeOfLuxel(luxel)).position - point).squaredNorm();
  };
  int nearest = 0;
  for (int luxel = 1; luxel < receiver.luxelCount(); ++luxel)
    nearest = distance(luxel) < distance(nearest) ? luxel : nearest;
  return nearest;
}

/// The sampled luxels that one takes its light from, with their weights.
std::map<int, float> blendOf(const Receiver& receiver, const LuxelSamples& samples, int luxel) {
  if (samples.isSampled(luxel)) return {{luxel, 1.0F}};
  std::map<int, float> blend;
  for (int from = 0; from < receiver.luxelCount(); ++from) {
    if (!samples.isSampled(from)) continue;
    std::vector<Rgb> impulse(receiver.luxelCount(), Rgb::Zero());
    impulse[from].setOnes();
    fillUnsampled(receiver, samples, impulse);
    if (impulse[luxel][0] > 0) blend[from] = impulse[luxel][0];
  }
  return blend;
}

/// Nothing where the face has no lightmap in the style. `stride` is the size of one style.
std::optional<Rgb> luxelIn(std::span<const Rgbe> luxels, const FaceLight& light, int stride, int style, int luxel) {
  const auto layer = std::ranges::find(light.styles, style) - light.styles.begin();
  if (light.firstLuxel < 0 || layer >= light.styleCount()) return std::nullopt;
  return luxels[light.firstLuxel + layer * stride + luxel].decode();
}

struct Bake {
  Bake(const LitScene& litScene, const DirectLight& directLight, std::span<const Light> singleLights,
       const AccountRequest& wanted)
      : scene(litScene), direct(directLight), lights(singleLights), request(wanted) {}

  const LitScene& scene;
  const DirectLight& direct;
  std::span<const Light> lights;
  const AccountRequest& request;
  LightSources sources{scene, lights};
  DirectLight noLights{scene, {}, LightTree({}), Softening::none()};
};

/// Follows one luxel.
class Ledger {
 public:
  Ledger(const Bake& bake, const Receiver& receiver, int luxel)
      : bake_(bake), receiver_(receiver), luxel_(luxel), stride_(receiver.maps * receiver.luxelCount()) {
    account_.face = receiver.face;
    account_.luxel = {luxel % receiver.width, luxel / receiver.width};
    account_.styles.push_back({0});
  }

  void after(BakeStep step, const LuxelSamples& samples, const Lightmap& lightmap) {
    switch (step) {
      case BakeStep::Direct:
        return shareOutDirect(samples, lightmap);
      case BakeStep::Bounce:
        return book(LightCause::Bounce, lightmap);
      case BakeStep::Sky:
        return book(LightCause::Sky, lightmap);
      case BakeStep::Raise:
        return book(LightCause::Raise, lightmap);
      case BakeStep::Fill: {
        const bool wasBuried = std::exchange(blend_, {{luxel_, 1.0F}}).empty();
        return book(wasBuried ? LightCause::Buried : LightCause::Dirt, lightmap);
      }
      case BakeStep::Seams:
        book(LightCause::Seam, lightmap);
        return bookOwnLight(samples, lightmap);
      case BakeStep::Finish:
        return book(LightCause::Darkness, lightmap);
      case BakeStep::Back:
        book(LightCause::Back, lightmap);
        return encode(lightmap);
    }
  }

  /// The scene is gone by now.
  LuxelAccount close(const Lighting& baked, const Lighting& stored) && {
    const FaceLight light = stored.faces.empty() ? FaceLight() : stored.faces[account_.face];
    for (int layer = 0; layer < light.styleCount(); ++layer) accountOf(light.styles[layer]);
    for (StyleAccount& style : account_.styles) {
      style.stored = luxelIn(stored.luxels, light, stride_, style.style, luxel_).value_or(Rgb::Zero());
      const std::optional<Rgb> own = luxelIn(encoded_.luxels, encoded_.light, stride_, style.style, luxel_);
      const std::optional<Rgb> last = luxelIn(baked.luxels, baked.faces[account_.face], stride_, style.style, luxel_);
      if (own && last && (*own != *last).any()) style.shares.push_back({LightCause::Copy, -1, *last - *own});
    }
    std::erase_if(account_.styles, [](const StyleAccount& style) {
      return style.style != 0 && style.shares.empty() && (style.stored == 0).all();
    });
    return std::move(account_);
  }

 private:
  StyleAccount& accountOf(int style) {
    const auto found = std::ranges::find(account_.styles, style, &StyleAccount::style);
    return found != account_.styles.end() ? *found : account_.styles.emplace_back(StyleAccount{style});
  }

  [[nodiscard]] Rgb valueIn(const StyleLayer& layer) const {
    Rgb sum = Rgb::Zero();
    for (const auto& [luxel, weight] : blend_) sum += weight * layer.luxels[luxel];
    return sum;
  }

  Rgb& totalOf(int style) { return totals_.try_emplace(style, Rgb::Zero()).first->second; }

  void add(LightCause cause, int style, const Rgb& light) {
    if (light.abs().maxCoeff() <= kNoise * totalOf(style).maxCoeff()) return;
    totalOf(style) += light;
    std::vector<LightShare>& shares = accountOf(style).shares;
    const auto same = std::ranges::find(shares, cause, &LightShare::cause);
    (same != shares.end() ? *same : shares.emplace_back(LightShare{cause})).light += light;
  }

  /// Puts down to one cause all that has changed since the last look.
  void book(LightCause cause, const Lightmap& lightmap) {
    for (const StyleLayer& layer : lightmap.layers) add(cause, layer.style, valueIn(layer) - totalOf(layer.style));
  }

  void shareOutDirect(const LuxelSamples& samples, const Lightmap& lightmap) {
    blend_ = blendOf(receiver_, samples, luxel_);
    account_.isBorrowed = !samples.isSampled(luxel_);
    account_.place = samples.positions[luxel_];
    std::map<std::pair<const Light*, int>, Rgb> given;
    std::vector<std::pair<const Light*, int>> order;
    const auto tally = [&](const Light& light, int style, int luxel, const Rgb& weight) {
      const auto part = blend_.find(luxel);
      if (part == blend_.end()) return;
      const auto [entry, isNew] = given.try_emplace({&light, style}, Rgb::Zero());
      entry->second += part->second * weight * light.intensityIn(bake_.request.range);
      if (isNew) order.push_back(entry->first);
    };
    std::ignore = bake_.direct.onto(receiver_, samples, Light::Blend::Add, tally);

    std::ranges::stable_sort(order, std::greater{}, [&](const auto& key) { return given.at(key).sum(); });
    std::map<std::pair<LightSources::Id, int>, size_t> rows;
    std::set<LightSources::Id> shining;
    for (const auto& [light, style] : order) {
      if (given.at({light, style}).maxCoeff() <= 0) continue;
      const LightSources::Id id = *shining.insert(bake_.sources.idOf(*light)).first;
      std::vector<LightShare>& shares = accountOf(style).shares;
      const auto [row, isNew] = rows.try_emplace({id, style}, shares.size());
      if (isNew) shares.push_back(bake_.sources.shareOf(*light));
      shares[row->second].light += given.at({light, style});
    }
    for (StyleAccount& style : account_.styles)
      std::ranges::stable_sort(style.shares, std::greater{}, [](const LightShare& share) { return share.light.sum(); });
    // From the bake itself, so that a light that the tally missed would show as unexplained.
    for (const StyleLayer& layer : lightmap.layers) totalOf(layer.style) = valueIn(layer);
    if (bake_.request.listsMissed) listMissed(samples, shining);
  }

  void listMissed(const LuxelSamples& samples, const std::set<LightSources::Id>& shining) {
    const int luxel = blend_.empty()
                          ? luxel_
                          : std::ranges::max_element(blend_, {}, [](const auto& part) { return part.second; })->first;
    const auto rank = [&](const MissedLight& miss) {
      const bool isInSky = miss.source.cause == LightCause::Sun || miss.source.cause == LightCause::Dome;
      return std::pair(-miss.source.light.sum(), isInSky ? 0 : (miss.source.place - account_.place).norm());
    };
    // Each source is told by its strongest light, with the sum of all.
    std::map<LightSources::Id, std::pair<MissedLight, Rgb>> missed;
    const auto consider = [&](const Light& light) {
      if (light.kind == Light::Kind::Sky || light.blend != Light::Blend::Add || light.peak() <= 0) return;
      const LightSources::Id id = bake_.sources.idOf(light);
      if (shining.contains(id)) return;
      MissedLight miss = whyMissed(bake_.scene, bake_.direct, light, bake_.request.range, receiver_,
                                   samples.positions[luxel], receiver_.normalAt(luxel));
      const Rgb lost = std::exchange(miss.source, bake_.sources.shareOf(light)).light;
      miss.source.light = lost;
      auto& [strongest, sum] = missed.try_emplace(id, miss, Rgb::Zero()).first->second;
      if (rank(miss) < rank(strongest)) strongest = miss;
      sum += lost;
    };
    for (const Light& light : bake_.lights) consider(light);
    if (!bake_.scene.plan.listsLights) {
      for (GlowPiece& piece : surfaceLights(bake_.scene)) {
        piece.light.cluster = bake_.scene.clusterLitFrom(piece.light.origin);
        consider(piece.light);
      }
    }
    for (const auto& [id, miss] : missed) account_.missed.emplace_back(miss.first).source.light = miss.second;
    std::ranges::stable_sort(account_.missed, {}, rank);
  }

  /// The finish is one step of the bake, so it is tried here without the lights that darken.
  void bookOwnLight(const LuxelSamples& samples, Lightmap lightmap) {
    add(LightCause::OwnGlow, receiver_.rules->glow.style, receiver_.rules->glow.own);
    add(LightCause::Ambient, 0, bake_.scene.plan.ambient);
    finishLightmap(bake_.scene, bake_.noLights, receiver_, samples, lightmap);
    book(LightCause::Minimum, lightmap);
  }

  /// Turns linear light into what is stored. A curve has no shares of its own, so each cause keeps its proportion.
  void encode(const Lightmap& lightmap) {
    const std::optional<ToneCurve>& tone = bake_.scene.plan.tone;
    const auto curve = [&](const Rgb& light) -> Rgb {
      return tone ? Rgb(tone->white * (tone->scale * light).max(0.0F).pow(tone->exponent)) : Rgb(kLuxelScale * light);
    };
    const Rgb steady = totalOf(0);
    for (MissedLight& miss : account_.missed) miss.source.light = curve(steady + miss.source.light) - curve(steady);
    encoded_ = encodeLightmap(receiver_, tone, lightmap);
    for (StyleAccount& style : account_.styles) {
      const Rgb total = totalOf(style.style);
      const Rgb under = style.style != 0 && tone && tone->stylesAreDifferences ? steady : Rgb::Zero();
      const Rgb exact = curve(under + total) - curve(under);
      const Rgb scale = (total > 0).select(exact / total, curve(Rgb::Ones()));
      for (LightShare& share : style.shares) share.light *= scale;
      const Rgb kept = luxelIn(encoded_.luxels, encoded_.light, stride_, style.style, luxel_).value_or(Rgb::Zero());
      // A difference of two bytes is rounded twice.
      const bool isRounded = (kept - exact).abs().maxCoeff() <= (tone ? 1.5F : exact.maxCoeff() / 128);
      const LightCause cause = isRounded                               ? LightCause::Rounding
                               : (kept == 0).all() && style.style != 0 ? LightCause::Dropped
                                                                       : LightCause::Ceiling;
      if ((kept != exact).any()) style.shares.push_back({cause, -1, kept - exact});
    }
  }

  const Bake& bake_;
  const Receiver& receiver_;
  int luxel_;
  int stride_;
  std::map<int, float> blend_;
  std::map<int, Rgb> totals_;  ///< By style, the luxel's linear light so far.
  EncodedLightmap encoded_;
  LuxelAccount account_;
};

class Accountant : public BakeWatcher {
 public:
  explicit Accountant(const AccountRequest& request) : request_(request), ledgers_(request.points.size()) {}

  void begin(const LitScene& scene, const DirectLight& direct, std::span<const Light> lights) override {
    bake_.emplace(scene, direct, lights, request_);
    watched_.resize(scene.receivers.size());
    for (size_t i = 0; i < ledgers_.size(); ++i) {
      const auto [index, nearest] = nearestReceiver(scene, request_.points[i]);
      if (index < 0) continue;
      const Receiver& receiver = scene.receivers[index];
      watched_[index].push_back(&ledgers_[i].emplace(*bake_, receiver, nearestLuxel(receiver, nearest.cast<float>())));
    }
  }

  void after(BakeStep step, int receiver, int range, const LuxelSamples& samples, const Lightmap& lightmap) override {
    if (range != request_.range) return;
    for (Ledger* ledger : watched_[receiver]) ledger->after(step, samples, lightmap);
  }

  std::vector<LuxelAccount> close(const Lighting& baked) {
    std::vector<LuxelAccount> accounts;
    for (std::optional<Ledger>& ledger : ledgers_)
      accounts.push_back(ledger ? std::move(*ledger).close(baked, request_.stored) : LuxelAccount());
    return accounts;
  }

 private:
  const AccountRequest& request_;
  std::optional<Bake> bake_;
  std::vector<std::optional<Ledger>> ledgers_;  ///< Per point.
  std::vector<std::vector<Ledger*>> watched_;   ///< Per receiver.
};

}  // namespace

Rgb StyleAccount::sum() const {
  Rgb all = Rgb::Zero();
  for (const LightShare& share : shares) all += share.light;
  return all;
}

float StyleAccount::error() const {
  // Sums that cancel leave crumbs, which are no error of a black luxel.
  constexpr float kBlack = 0.01F;
  return (sum() - stored).abs().maxCoeff() / std::max({sum().maxCoeff(), stored.maxCoeff(), kBlack});
}

std::vector<LuxelAccount> accountForLight(const World& world, const LightPlan& plan, Quality quality,
                                          const Target& target, const AccountRequest& request, Runner& runner) {
  Accountant accountant(request);
  Diagnostics unwanted;
  return accountant.close(
      bakeLighting(world, plan, quality, target, runner, unwanted, &accountant)[request.range].lighting);
}

}  // namespace mapc
