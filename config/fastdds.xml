<?xml version="1.0" encoding="UTF-8"?>
<!--
  A Fast DDS profile for our nodes.

  A raw picture is several times the size of a publisher's shared memory and of a default socket
  buffer, so most best-effort ones never arrive. This asks publishers for UDP, with as large a
  buffer as net.core.rmem_max allows. It leaves the range of discovery alone.

  Fast DDS 2.14 sends a newcomer's first greeting before it listens, so on one machine the newcomer
  mostly misses the replies, and waits 3 s for the next round. For a newcomer's sake our nodes repeat
  their greeting twice a second. For their own, they limit their throughput to a rate that they never
  reach: that moves discovery, and nothing else, to a thread that starts late enough.
-->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy_udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>16777216</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="dab_lfd" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports><transport_id>roomy_udp</transport_id></userTransports>
      <defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
      <throughputController>
        <bytesPerPeriod>100000000</bytesPerPeriod>
        <periodMillisecs>100</periodMillisecs>
      </throughputController>
    </rtps>
  </participant>
</profiles>
