"""Sends a tagged message to itself through the wheel's UCX, and prints the libraries that are then mapped."""

import ctypes
from ctypes import byref, c_size_t, c_uint64, c_void_p

import libucx

TAG_FEATURE = FEATURES_FIELD = ADDRESS_FIELD = 1


def parameters(*first_fields):
    """Each of UCX's parameter structs starts with a mask, and it reads only the fields in that."""
    return (c_uint64 * 64)(*first_fields)


def check(status):
    assert status == 0, f"UCX returned {status}"


ucp = libucx.load_library()[-1]
context, worker, address, endpoint = c_void_p(), c_void_p(), c_void_p(), c_void_p()
check(ucp.ucp_init_version(1, 12, parameters(FEATURES_FIELD, TAG_FEATURE), None, byref(context)))
check(ucp.ucp_worker_create(context, parameters(), byref(worker)))
check(ucp.ucp_worker_get_address(worker, byref(address), byref(c_size_t())))
check(ucp.ucp_ep_create(worker, parameters(ADDRESS_FIELD, address.value), byref(endpoint)))

sent = b"through the wheel"
received = ctypes.create_string_buffer(len(sent))
ucp.ucp_tag_recv_nbx(worker, received, c_size_t(len(sent)), c_uint64(7), c_uint64(-1), parameters())
ucp.ucp_tag_send_nbx(endpoint, sent, c_size_t(len(sent)), c_uint64(7), parameters())
for _ in range(1000):
    ucp.ucp_worker_progress(worker)
print("received", received.raw.decode())

with open("/proc/self/maps") as maps:
    # A library is mapped from its start once for each time that it is loaded.
    for fields in map(str.split, maps):
        if len(fields) == 6 and int(fields[2], 16) == 0 and ".so" in fields[5]:
            print("mapped", fields[5])
