#pragma once

#include "inspect/scene/scene.h"
#include "inspect/view/page.h"
#include "inspect/view/page_data.h"

// Each adds one subject to a page. A surface is a part of an instance; they are numbered in order.
namespace mapc::page {

void addGeometry(const Scene& scene, const World& world, std::span<const FaceOrigin> origins, PageData& data);
void addMaterials(const Scene& scene, PageData& data);
void addLight(const Scene& scene, const World& world, PictureShelf& files, Runner& runner, PageData& data);
void addVisibility(const Scene& scene, const World& world, const PageNotes& notes, Runner& runner, PageData& data);

}  // namespace mapc::page
