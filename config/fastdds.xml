<?xml version="1.0" encoding="UTF-8"?>
<!--
  A Fast DDS profile for the nodes that receive pictures.

  A raw picture is several times the size of a publisher's shared memory and of a default socket
  buffer, so most best-effort ones never arrive. This asks publishers for UDP, with as large a
  buffer as net.core.rmem_max allows. It leaves the range of discovery alone.

  A robot or a client that starts later may miss the node's first greeting, so the node repeats it
  twice a second instead of every three.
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
    </rtps>
  </participant>
</profiles>
