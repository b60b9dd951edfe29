// SPDX-License-Identifier: LGPL-2.1-or-later
// Preloaded under ThreadSanitizer, which cannot see the futexes and atomics inside an uninstrumented GLib or
// GStreamer. It reports the order that their locks and reference counts give, and so spares suppressing our own code.
#include <gst/gst.h>

#include <dlfcn.h>

// Weak, because the linker that PoCL starts inherits the preload but has no sanitizer.
extern "C" [[gnu::weak]] void __tsan_acquire(void *address);
extern "C" [[gnu::weak]] void __tsan_release(void *address);

#define REAL(function) real<function>(#function)

namespace {

template <auto Function>
auto real(const char *name)
{
    static void *address; // constant-initialised: a guard would itself order the threads
    if (!__atomic_load_n(&address, __ATOMIC_RELAXED))
        __atomic_store_n(&address, dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
    return reinterpret_cast<decltype(Function)>(__atomic_load_n(&address, __ATOMIC_RELAXED));
}

void acquire(void *address)
{
    if (__tsan_acquire)
        __tsan_acquire(address);
}

void release(void *address)
{
    if (__tsan_release)
        __tsan_release(address);
}

} // namespace

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    const gboolean locked = REAL(g_mutex_trylock)(mutex);
    if (locked)
        acquire(mutex);
    return locked;
}

void g_mutex_unlock(GMutex *mutex)
{
    release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_rec_mutex_lock(GRecMutex *mutex)
{
    REAL(g_rec_mutex_lock)(mutex);
    acquire(mutex);
}

void g_rec_mutex_unlock(GRecMutex *mutex)
{
    release(mutex);
    REAL(g_rec_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    acquire(mutex);
}

gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_time)
{
    release(mutex);
    const gboolean signalled = REAL(g_cond_wait_until)(condition, mutex, end_time);
    acquire(mutex);
    return signalled;
}

gboolean(g_once_init_enter)(volatile void *location)
{
    const gboolean first = REAL(g_once_init_enter)(location);
    acquire(const_cast<void *>(location));
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    release(const_cast<void *>(location));
    REAL(g_once_init_leave)(location, result);
}

// Whoever drops the last reference comes after all who dropped one before.
void g_object_unref(gpointer object)
{
    release(object);
    acquire(object);
    REAL(g_object_unref)(object);
}

void gst_mini_object_unref(GstMiniObject *object)
{
    release(object);
    acquire(object);
    REAL(gst_mini_object_unref)(object);
}

// A pool's queue is lock-free. The release is that of the buffer's last unref.
GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                             GstBufferPoolAcquireParams *params)
{
    const GstFlowReturn flow = REAL(gst_buffer_pool_acquire_buffer)(pool, buffer, params);
    if (flow == GST_FLOW_OK)
        acquire(*buffer);
    return flow;
}
