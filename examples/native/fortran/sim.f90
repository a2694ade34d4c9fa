! Heat spreads along a ring. With FMA, the compiler fuses the line that mixes neighbours.
module ring
  implicit none
contains
  subroutine spread_heat(heat)
    real(8), intent(inout) :: heat(:)
    real(8) :: flow(size(heat))
    flow = cshift(heat, 1) - heat
    heat = heat + 0.3d0 * flow ! the cause
  end subroutine
end module

program sim
  use ring
  implicit none
  real(8) :: heat(3) = [1d0, 0.1d0, 0.7d0]
  integer :: tick, i
  do tick = 0, 30
    do i = 1, size(heat)
      print '(a,i0,a,i0,a,es23.17e2)', 'tick ', tick, ' cell ', i, ' heat=', heat(i)
    end do
    call spread_heat(heat)
  end do
end program
