// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device.hpp"

#include "opencl/binary_cache.hpp"
#include "opencl/device_list.hpp"
#include "opencl/drivers.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <functional>

namespace gstcl {
namespace {

// Returns the Device that is already open for this context and device, or else the one that `create` makes. A null
// context stands for the one that the plugin makes itself.
std::shared_ptr<Device> shared_device(cl_context context, cl_device_id id,
                                      const std::function<std::shared_ptr<Device>()> &create)
{
    // The map is never destroyed and holds only weak pointers, because OpenCL calls from static destructors are
    // undefined.
    static auto *const open_devices = new std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<Device>>;
    static std::mutex mutex;

    const std::lock_guard lock(mutex);
    std::erase_if(*open_devices, [](const auto &entry) { return entry.second.expired(); });
    std::shared_ptr<Device> device = (*open_devices)[{context, id}].lock();
    if (!device) {
        device = create();
        (*open_devices)[{context, id}] = (*open_devices)[{device->context()(), id}] = device;
    }
    return device;
}

} // namespace

Device::Opened Device::open(const std::string &selector)
{
    const DeviceList list = list_devices();
    const auto [index, reason] = list.choose(selector);
    const DeviceDescription &description = list.descriptions[index];
    GST_INFO("device %zu, %s on %s, because %s", index, description.name.c_str(), description.platform.c_str(),
             reason.c_str());

    const cl::Device &handle = list.handles[index];
    bool is_new = false;
    Opened opened = {shared_device(nullptr, handle(), [&] {
        is_new = true;
        return std::make_shared<Device>(context_for(handle), handle, description);
    })};
    if (!list.failures.empty() && description.kind != DeviceKind::Gpu)
        opened.warning =
            concat("Using ", description.name, ", but a GPU may have been missed: ", join(list.failures, ", and "),
                   ". Run gst-opencl-doctor.");
    if (opened.warning.empty())
        opened.warning = why_no_compiler(description.platform);
    // All elements share the cache, so only the first one speaks of it.
    if (opened.warning.empty() && is_new)
        opened.warning = BinaryCache(BinaryCache::default_folder()).fault();
    return opened;
}

std::shared_ptr<Device> Device::adopt(cl_context context, cl_device_id id)
{
    return shared_device(context, id, [&] {
        const cl::Context retained(context, true);
        const std::vector<cl::Device> members = retained.getInfo<CL_CONTEXT_DEVICES>();
        const auto member =
            std::find_if(members.begin(), members.end(), [id](const cl::Device &each) { return each() == id; });
        if (member == members.end())
            throw Error(Error::Kind::Settings,
                        "The device is not one of the context's. Pass one that clCreateContext was given.");
        const DeviceDescription description = description_of(*member);
        if (!description.defect.empty())
            throw Error(Error::Kind::Device, description.name, " is ", description.defect, ". Pass another device.");
        return std::make_shared<Device>(retained, *member, description);
    });
}

Device::Device(cl::Context context, cl::Device handle, DeviceDescription description)
    : handle_(std::move(handle)), description_(std::move(description)), context_(std::move(context)),
      kernels_(context_, handle_, description_), importer_(context_, handle_, description_.platform_version),
      trials_(context_, handle_, importer_, kernels_)
{
}

} // namespace gstcl
